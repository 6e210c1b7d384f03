"""What the search keeps on disk: a whole snapshot's answers to the bank of probes, and the results of one search."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from alteron.models.provenance import Provenance
from alteron.snapshot.results import Score
from alteron.snapshot.search_results import SearchResults
from alteron.snapshot.store import Snapshot, SnapshotManifest
from alteron.storage.folders import Document
from alteron.storage.hashing import hash_file, hash_value
from alteron.storage.tables import read_table, write_table
from alteron.task.inputs import Texts
from alteron.task.output import Output

SEARCH_FOLDER = "search"
"""Within a snapshot, where no relation's file can have the same name."""
BANK_FILE = f"{SEARCH_FOLDER}/bank.csv"


def input_key(texts: Texts) -> str:
    """Return the short hash under which an input's answer is stored."""
    return hash_value(texts)[:12]


@dataclass(frozen=True, slots=True)
class _BankRow:
    input_key: str
    prediction: str
    score: Score


def write_bank(snapshot: Path, answers: Mapping[Texts, Output]) -> None:
    """Write a version's answers to the bank of probes into its snapshot's folder."""
    (snapshot / SEARCH_FOLDER).mkdir(exist_ok=True)
    rows = (_BankRow(input_key(texts), answer.label, answer.score) for texts, answer in answers.items())
    write_table(snapshot / BANK_FILE, _BankRow, sorted(rows, key=lambda row: row.input_key))


def read_bank(snapshot: Snapshot) -> dict[str, Output]:
    """Return a snapshot's answers to the bank of probes, by `input_key`. There are none unless it stored them."""
    rows = read_table(snapshot.folder / BANK_FILE, _BankRow) if BANK_FILE in snapshot.manifest.files else []
    return {row.input_key: Output(row.prediction, row.score) for row in rows}


class SearchRecord(Document):
    """The content of search.json: a search's results, and what they were made from."""

    file_name = "search.json"
    remedy = "Search again, with `alteron check`, `alteron-ci` or `dvc repro --force`."

    baseline: str
    """A hash of the baseline's fingerprint and packages."""
    candidate: str = ""
    """The hash of the candidate's manifest, if this lies outside that snapshot."""
    settings: str
    """A hash of the policy and the siblings."""
    had_baseline: bool
    """Whether the baseline's model was at hand."""
    provenance: Provenance | None = None
    """What the candidate's answers rest on, if it was loaded again for the search."""
    results: SearchResults


def hash_baseline(snapshot: Snapshot) -> str:
    """Hash the files and the packages that gave a baseline's snapshot."""
    return hash_value([snapshot.manifest.model_fingerprint, snapshot.manifest.provenance.environment])


def hash_manifest(folder: Path) -> str:
    """Hash the manifest of the snapshot in a folder, and so all of that snapshot."""
    return hash_file(folder / SnapshotManifest.file_name)


def search_in(snapshot: Snapshot) -> SearchRecord | None:
    """Return the search that is stored within a candidate's snapshot, or None if there is none."""
    is_stored = f"{SEARCH_FOLDER}/{SearchRecord.file_name}" in snapshot.manifest.files
    return SearchRecord.read(snapshot.folder / SEARCH_FOLDER) if is_stored else None
