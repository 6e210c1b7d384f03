"""The accepted versions, whose stored snapshots a candidate is held against."""

from dataclasses import dataclass
from pathlib import Path

from alteron.corpus.store import Corpus
from alteron.snapshot.store import Snapshot, read_snapshot


@dataclass(frozen=True)
class Baselines:
    """The snapshots that a candidate is compared with: the baseline's, and a pinned reference's if there is one."""

    baseline: Snapshot
    reference: Snapshot | None = None

    @classmethod
    def read(cls, corpus: Corpus, baseline_dir: Path, reference_dir: Path | None = None) -> "Baselines":
        """Read both snapshots of this corpus. There is no reference if its folder is None or is the baseline's."""
        if reference_dir is None or reference_dir.resolve() == baseline_dir.resolve():
            return cls(read_snapshot(baseline_dir, corpus))
        return cls(read_snapshot(baseline_dir, corpus), read_snapshot(reference_dir, corpus))
