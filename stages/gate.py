"""Print the verdict and set the exit status."""

import sys

from alteron.report.terminal import print_summary
from alteron.run.exits import errors_exit_2
from alteron.run.stage import confirmed_summary

with errors_exit_2():
    [profile] = sys.argv[1:]
    summary = confirmed_summary(profile)

    print_summary(summary)
    sys.exit(summary.exit_code)
