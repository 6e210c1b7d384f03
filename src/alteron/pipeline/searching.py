"""The search in a pipeline: which models it has at hand, and where its results are kept.

They are in the folder of the stage `search`. A dvc.yaml of format 1 has no such stage, so there the candidate's own
stage searches, and keeps the results in its snapshot.
"""

from pathlib import Path

from alteron.config.params import Params
from alteron.errors import AlteronError
from alteron.run import layout
from alteron.snapshot.search_store import SEARCH_FOLDER, SearchRecord, hash_baseline, hash_manifest
from alteron.snapshot.store import Snapshot


def has_search_stage() -> bool:
    """Tell whether the project's dvc.yaml runs the search as a stage of its own."""
    return b"alteron.stages.search" in layout.PIPELINE.read_bytes()


def search_folder(params: Params, profile: str) -> Path:
    """Return the folder that holds the search.json of a profile's run."""
    if has_search_stage():
        return layout.search(params.candidate, profile)
    return layout.snapshot(params.candidate, profile) / SEARCH_FOLDER


def checked_search(params: Params, profile: str, baseline: Snapshot) -> SearchRecord:
    """Return the search of a profile's run. Fail if there is none, or it was made with other snapshots."""
    folder = search_folder(params, profile)
    record = SearchRecord.read(folder)
    candidate = hash_manifest(layout.snapshot(params.candidate, profile)) if has_search_stage() else ""
    if (record.baseline, record.candidate) != (hash_baseline(baseline), candidate):
        raise AlteronError(f"{folder}: this search was made with other snapshots. {record.remedy}")
    return record
