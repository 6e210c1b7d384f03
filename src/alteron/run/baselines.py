"""The accepted versions, whose stored snapshots a candidate is held against."""

from dataclasses import dataclass
from pathlib import Path

from alteron.corpus.store import Corpus
from alteron.snapshot.store import Snapshot, read_snapshot


@dataclass(frozen=True)
class Baselines:
    baseline: Snapshot
    reference: Snapshot | None = None

    @classmethod
    def read(cls, corpus: Corpus, baseline_dir: Path, reference_dir: Path | None = None) -> "Baselines":
        pinned = reference_dir if reference_dir and reference_dir.resolve() != baseline_dir.resolve() else None
        return cls(read_snapshot(baseline_dir, corpus), read_snapshot(pinned, corpus) if pinned else None)
