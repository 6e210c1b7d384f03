"""Print the verdict and set the exit status."""

import sys

from alteron.report.summary import Summary
from alteron.report.terminal import print_summary
from alteron.run import layout
from alteron.run.exits import errors_exit_2

with errors_exit_2():
    [profile] = sys.argv[1:]
    summary = Summary.read(layout.reports(profile))

    print_summary(summary)
    sys.exit(summary.exit_code)
