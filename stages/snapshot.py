"""Run an accepted version on the whole corpus."""

import sys
from pathlib import Path

from alteron.config.policy import BASELINE_FOLDER
from alteron.config.schema import load_yaml
from alteron.corpus.store import read_corpus
from alteron.models.spec import from_parts
from alteron.run import layout
from alteron.run.exits import errors_exit_2
from alteron.run.snapshot import make_snapshot

with errors_exit_2():
    [version] = sys.argv[1:]
    lock = Path("dvc.lock")
    recorded_before = lock.exists() and f"snapshot@{version}" in load_yaml(lock)["stages"]

    spec = from_parts(version, layout.model(version))
    make_snapshot(
        spec, read_corpus(layout.CORPUS), layout.snapshot(version, BASELINE_FOLDER), recomputed=recorded_before
    )
