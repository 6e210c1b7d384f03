"""What the stages that lead up to a report share."""

from collections.abc import Iterator
from contextlib import contextmanager

from alteron.report.summary import OUTDATED, Summary
from alteron.run import layout
from alteron.run.exits import errors_exit_2


@contextmanager
def stage() -> Iterator[None]:
    """DVC leaves the last reports in place when an earlier stage fails, so mark them until this one succeeds."""
    markers = [path.with_name(OUTDATED) for path in layout.REPORTS.glob(f"*/{Summary.file_name}")]
    with errors_exit_2():
        for marker in markers:
            marker.touch()
        yield
        for marker in layout.REPORTS.glob(f"*/{OUTDATED}"):
            marker.unlink()
