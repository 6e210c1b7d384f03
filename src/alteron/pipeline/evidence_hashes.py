"""The hashes that a pipeline's report records of the files that it rests on."""

from alteron.config.params import Params
from alteron.pipeline.record import Acceptance
from alteron.relations.registry import PROJECT_FOLDER, read_registry
from alteron.run import layout
from alteron.snapshot.store import SnapshotManifest
from alteron.storage.hashing import hash_file, hash_value

_MANIFEST = SnapshotManifest.file_name


def hash_records(acceptance: Acceptance | None) -> dict[str, str]:
    """Return the hashes of accepted.json, the ledger and the sets of relations, by file. A missing record has ""."""
    return {
        str(layout.ACCEPTED): acceptance.sha256 if acceptance else "",
        str(layout.LEDGER): hash_file(layout.LEDGER) if layout.LEDGER.exists() else "",
        str(PROJECT_FOLDER / "registry.yaml"): hash_value(read_registry().sets),
    }


def hash_snapshots(params: Params, profile: str) -> dict[str, str]:
    """Return the manifest's hash of each snapshot that a profile compares and that is on the disk, by its folder."""
    folders = (
        layout.snapshot(params.baseline),
        layout.snapshot(params.reference),
        layout.snapshot(params.candidate, profile),
    )
    return {folder.as_posix(): hash_file(folder / _MANIFEST) for folder in folders if (folder / _MANIFEST).exists()}
