"""Check the report against the disk, print the verdict and set the exit status."""

import sys

from alteron.pipeline.evidence import confirmed_summary
from alteron.report.formats.terminal import print_summary
from alteron.report.wording.next_steps import ReportPlace
from alteron.run import layout
from alteron.run.exits import errors_exit_2

with errors_exit_2():
    [profile] = sys.argv[1:]
    summary = confirmed_summary(profile)

    print_summary(summary, ReportPlace(layout.reports(profile), in_pipeline=True))
    sys.exit(summary.exit_code)
