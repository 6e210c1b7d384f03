"""A search on disk: search.json, in the candidate's snapshot or, from a pipeline's own stage, in a folder beside it."""

from pathlib import Path

from alteron.snapshot.search_results import SearchResults
from alteron.storage.folders import Document


class SearchRecord(Document):
    """The content of search.json: a search's results, and what they were made from."""

    file_name = "search.json"
    remedy = "Run the candidate again, with `alteron check`, `alteron-ci` or `dvc repro`."

    corpus_sha256: str
    baseline_fingerprint: str
    candidate_fingerprint: str
    settings: str
    """A hash of the policy's settings for the search, and of the siblings."""
    reads: dict[str, str] = {}
    """The state of each file that the candidate read during a search of its own stage."""
    results: SearchResults


def search_folder(snapshot: Path) -> Path:
    """Return the folder in which a pipeline keeps the search for the candidate's snapshot: PROFILE.search beside it."""
    return snapshot.with_name(f"{snapshot.name}.search")


def find_search(snapshot: Path) -> Path | None:
    """Return the search.json that belongs to a candidate's snapshot, or None if there is none."""
    paths = (folder / SearchRecord.file_name for folder in (snapshot, search_folder(snapshot.absolute())))
    return next((path for path in paths if path.is_file()), None)
