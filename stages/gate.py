"""Check the report against the disk, print the verdict and set the exit status."""

import os
import sys

from alteron.console import say
from alteron.pipeline.evidence import confirmed_summary
from alteron.report.formats.terminal import print_summary
from alteron.report.wording.next_steps import ReportPlace
from alteron.run import layout
from alteron.run.exits import errors_exit_2

with errors_exit_2():
    [profile] = sys.argv[1:]
    summary = confirmed_summary(profile)

    print_summary(summary, ReportPlace(layout.reports(profile), in_pipeline=True))
    if summary.exit_code and "DVC_EXP_BASELINE_REV" in os.environ:  # DVC would not keep an experiment that fails
        say(f"This is an experiment, so the stage succeeds. Its metrics have exit_code {summary.exit_code}.", "yellow")
    else:
        sys.exit(summary.exit_code)
