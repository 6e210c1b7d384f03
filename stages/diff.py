"""Compare the two snapshots. A regression exits 0 here, so that DVC keeps the reports."""

import sys

from alteron.config.params import read_params
from alteron.config.policy import BASELINE_FOLDER
from alteron.run import layout
from alteron.run.diff import diff_folders
from alteron.run.exits import errors_exit_2

with errors_exit_2():
    [profile] = sys.argv[1:]
    params = read_params()

    baseline, candidate = layout.snapshot(params.baseline, BASELINE_FOLDER), layout.snapshot(params.candidate, profile)
    diff_folders(layout.CORPUS, baseline, candidate, layout.reports(profile), profile)
