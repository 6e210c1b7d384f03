"""What a reader should know about the evidence behind a verdict."""

from collections.abc import Iterator

from alteron.errors import listing
from alteron.snapshot.store import SnapshotManifest


def notes_on(old: SnapshotManifest, new: SnapshotManifest) -> Iterator[str]:
    if old.recomputed:
        yield (
            f"The baseline's snapshot was recomputed, not restored, so a library upgrade since {old.model_version} "
            "was first recorded would not show."
        )
    shared = sorted(old.libraries.keys() & new.libraries.keys())
    if changed := [name for name in shared if old.libraries[name] != new.libraries[name]]:
        moves = listing(f"{name} {old.libraries[name]} to {new.libraries[name]}" for name in changed)
        yield f"Libraries changed since the baseline's snapshot: {moves}."
    if old.model_fingerprint == new.model_fingerprint:
        yield "The baseline and the candidate have the same files."
    for manifest in old, new:
        if manifest.n_truncated:
            yield f"{manifest.model_version} cut {manifest.n_truncated:,} of its inputs to its length limit."
