"""The accepted versions, whose stored snapshots a candidate is held against."""

from dataclasses import dataclass
from pathlib import Path

from alteron.config.params import PARAMS_FILE
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError
from alteron.report.ledger import read_ledger
from alteron.run import layout
from alteron.snapshot.store import Snapshot, read_snapshot


@dataclass(frozen=True)
class Accepted:
    baseline: Snapshot
    reference: Snapshot | None = None

    @classmethod
    def read(cls, corpus: Corpus, baseline_dir: Path, reference_dir: Path | None = None) -> "Accepted":
        pinned = reference_dir if reference_dir and reference_dir.resolve() != baseline_dir.resolve() else None
        return cls(read_snapshot(baseline_dir, corpus), read_snapshot(pinned, corpus) if pinned else None)


def require_as_accepted(accepted: Accepted, candidate: str) -> None:
    """Weights replaced inside an accepted version's folder would become the baseline without passing any gate."""
    recorded = {entry.version: entry.model_fingerprint for entry in read_ledger(layout.LEDGER)}
    for manifest in (snapshot.manifest for snapshot in (accepted.baseline, accepted.reference) if snapshot):
        version = manifest.model_version
        if recorded.get(version, manifest.model_fingerprint) != manifest.model_fingerprint:
            raise AlteronError(
                f"{layout.model(version)} is not the model that {layout.LEDGER} records as {version}. Restore it, "
                "and gate the new files as a new version."
            )
        if version == candidate and manifest.recomputed and version not in recorded:
            raise AlteronError(
                f"{version} is both accepted and the candidate, so a change to it is compared with itself. "
                f"Put the new model in a folder of its own, and name that as the `candidate` in {PARAMS_FILE}."
            )
