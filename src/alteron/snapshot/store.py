"""A snapshot on disk: its manifest, and reading it back."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from alteron.corpus.store import MUST_PASS_FILE, SOURCES_FILE, Corpus
from alteron.errors import AlteronError
from alteron.models.provenance import Provenance, Stability, repeats_itself
from alteron.snapshot.reading import SnapshotTables
from alteron.snapshot.results import Results, Serving
from alteron.storage.folders import Manifest

UNFINISHED = "UNFINISHED"
"""While a file of this name is in a snapshot's folder, whatever its text, the snapshot is not trusted."""


class SnapshotManifest(Manifest):
    """A snapshot's snapshot_manifest.json: which model was run on which corpus, on how much, and how it behaved."""

    file_name = "snapshot_manifest.json"
    remedy = "Take the snapshot with `alteron snapshot` or `dvc repro`."

    model_version: str
    model_fingerprint: str
    corpus_sha256: str
    libraries: dict[str, str]
    provenance: Provenance = Provenance()
    recomputed: bool
    """Whether this replaces an earlier baseline snapshot of the same version."""
    stability: Stability
    batch_size: int | None
    self_disagreement: dict[str, float]
    """For a random model, the share of outcomes that a second run changed."""
    serving: Serving = Serving()
    labels: tuple[str, ...] = ()
    """Every label that the model can give. Empty if that is not known."""
    other_labels: tuple[str, ...] = ()
    """Those that it gave and the data lacks."""
    n_sources: int
    n_truncated: int
    """Sources and follow-ups that were cut to the model's length limit."""
    n_unanswered: int
    """Those whose answer was none of the labels."""
    has_confidence: bool
    relations: dict[str, int]
    """How many sources of each relation were run."""

    @property
    def noise(self) -> float | None:
        """The largest share of outcomes that a second run changed. None for a model that repeats itself."""
        if repeats_itself(self.stability, self.batch_size):
            return None
        return max(self.self_disagreement.values(), default=0)


@dataclass(frozen=True)
class Snapshot:
    """A stored snapshot, read back: its manifest, and one version's answers."""

    folder: Path
    manifest: SnapshotManifest
    results: Results


def table_names(corpus: Corpus, mr_ids: Iterable[str]) -> list[str]:
    """Return the file names of a snapshot's tables: the sources, any must-pass examples, and these relations."""
    tables = [SOURCES_FILE, MUST_PASS_FILE] if corpus.must_pass else [SOURCES_FILE]
    return [*tables, *(f"{mr_id}.csv" for mr_id in mr_ids)]


def read_snapshot(folder: Path, corpus: Corpus) -> Snapshot:
    """Read a snapshot, and check that it is whole and was taken on this very corpus."""
    manifest = SnapshotManifest.read(folder)
    if os.path.lexists(folder / UNFINISHED):
        raise AlteronError(
            f"{folder}: the last attempt to take this snapshot failed, so it holds an earlier run's answers. "
            f"Take it again, or delete {UNFINISHED} there to use them."
        )
    if manifest.corpus_sha256 != corpus.sha256 or not manifest.relations.keys() <= corpus.manifest.relations.keys():
        raise AlteronError(
            f"{folder}: this snapshot of {manifest.model_version} was taken on another corpus "
            f"({manifest.corpus_sha256[:12]}, not {corpus.sha256[:12]} in {corpus.folder}). {manifest.remedy}"
        )
    manifest.verify(folder, table_names(corpus, manifest.relations))
    stored, examples = SnapshotTables(folder, corpus, manifest.remedy, manifest.other_labels), corpus.must_pass
    sources = stored.read_sources(SOURCES_FILE, manifest.n_sources, corpus.sources)
    must_pass = stored.read_sources(MUST_PASS_FILE, len(examples), examples) if examples else ()
    predictions = {row.input_id: row.prediction for row in sources}
    pairs = {mr_id: stored.read_pairs(mr_id, size, predictions) for mr_id, size in manifest.relations.items()}
    serving = replace(manifest.serving, is_random=manifest.stability == "random")
    return Snapshot(folder, manifest, Results(sources, pairs, must_pass, serving, manifest.labels))
