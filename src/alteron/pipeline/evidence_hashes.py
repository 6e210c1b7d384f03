"""The hashes that a pipeline's report records of the files that it rests on."""

from alteron.config.params import Params
from alteron.pipeline.record import Acceptance
from alteron.relations.registry import PROJECT_FOLDER, read_registry
from alteron.run import layout
from alteron.snapshot.search_store import SearchRecord
from alteron.snapshot.store import SnapshotManifest
from alteron.storage.hashing import hash_file, hash_value

SEARCH_SETTINGS = "A sibling, or the policy under which the search ran,"
"""The name under which a report records the hash of those."""
_MANIFEST = SnapshotManifest.file_name


def hash_records(acceptance: Acceptance | None) -> dict[str, str]:
    """Return the hashes of accepted.json, the ledger and the registry's settings. A missing record has ""."""
    return {
        str(layout.ACCEPTED): acceptance.sha256 if acceptance else "",
        str(layout.LEDGER): hash_file(layout.LEDGER) if layout.LEDGER.exists() else "",
        str(PROJECT_FOLDER / "registry.yaml"): hash_value(read_registry().sets),
        f"What {PROJECT_FOLDER}/ sets to warn": hash_value(read_registry().set_to_warn),
    }


def hash_snapshots(params: Params, profile: str) -> dict[str, str]:
    """Return the manifest's hash of each snapshot that a profile compares and that is on the disk, by its folder.

    That of the search's results is there too.
    """
    folders = (
        layout.snapshot(params.baseline),
        layout.snapshot(params.reference),
        layout.snapshot(params.candidate, profile),
    )
    paths = {folder.as_posix(): folder / _MANIFEST for folder in folders}
    search = layout.search(params.candidate, profile)
    paths[search.as_posix()] = search / SearchRecord.file_name
    return {name: hash_file(path) for name, path in paths.items() if path.exists()}
