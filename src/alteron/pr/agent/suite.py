"""Runs a project's own tests under pytest, the most relevant first. Each result is written as it comes."""

from __future__ import annotations

import gc
import json
import os
import signal
import sys
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from .project import Project, as_line, start
from .recorder import CallRecorder
from .tracing import Tracer

_PATIENCE = 0.2  # the share of the time that unrelated tests get, from when one last reached the change


class Plugin:
    """A pytest plug-in that orders, times and traces a project's tests, and appends each result to a file."""

    def __init__(self, project: Project, job: dict[str, Any]) -> None:
        self._job, self._recorder = job, CallRecorder(project, job["targets"])
        self._tracer = Tracer(project, self._recorder)
        # A descriptor, since tests patch `open` and the clock.
        self._results, self._now = os.open(job["results"], os.O_WRONLY | os.O_APPEND | os.O_CREAT), time.monotonic
        self._started = self._useful = self._now()
        self._result: dict[str, Any] = {}
        self._changed = {str(project.root / name): name for name in project.settings["changed"]}
        self._opened: set[str] = set()
        sys.addaudithook(self._note_file)

    def _note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect") and isinstance(arguments[0], (str, bytes, os.PathLike)):
            with suppress(OSError):  # a test may have removed the current folder
                path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
                if path in self._changed:
                    self._opened.add(self._changed[path])

    def _write(self, **record: object) -> None:
        os.write(self._results, as_line(record))

    def _relevance(self, item: pytest.Item) -> int:
        return int(self._job["relevance"].get(item.nodeid.partition("[")[0], 0))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Write an "uncollected" result for a file that pytest could not collect."""
        if report.failed:
            self._write(id=report.nodeid, status="uncollected", message=_last_error(report.longreprtext))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Keep the tests that the job asks for and has not done, with the most relevant first."""
        only, done = self._job["only"] and set(self._job["only"]), set(self._job["done"])
        chosen = (item for item in items if not only or {item.nodeid, item.nodeid.partition("[")[0]} & only)
        items[:] = sorted((item for item in chosen if item.nodeid not in done), key=lambda item: -self._relevance(item))
        self._started = self._useful = self._now()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, None, None]:
        """Run one test under the tracer and a time limit, and write its start and its result.

        End pytest instead if time is up, or if the test is unrelated and none has reached the change for a while.
        """
        now, seconds = self._now(), self._job["seconds"]
        idle = not (self._job["thorough"] or self._relevance(item)) and now > self._useful + _PATIENCE * seconds
        if idle or now > self._started + seconds:
            pytest.exit("out of time")
        self._write(id=item.nodeid, status="started")
        self._result = {"status": "passed"}
        self._recorder.reset()
        signal.signal(signal.SIGALRM, self._give_up)
        signal.setitimer(signal.ITIMER_REAL, self._job["limit"], 1)
        with self._tracer:
            yield
        signal.setitimer(signal.ITIMER_REAL, 0)
        related = bool(self._tracer.arcs) or self._recorder.built_changed_class
        self._useful = self._now() if self._tracer.arcs else self._useful
        self._write(
            id=item.nodeid,
            **self._result,
            related=related,
            opened=sorted(self._opened),
            arcs=sorted(self._tracer.arcs),
            calls=self._recorder.keep() if related else [],
        )

    def _give_up(self, *_: object) -> None:
        self._result = {"status": "hung", "message": f"no end within {self._job['limit']:g} s"}
        pytest.fail("out of time")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Keep the status and message of the first phase of a test that fails or is skipped."""
        if not report.passed and self._result["status"] == "passed":
            crash = getattr(report.longrepr, "reprcrash", None)
            message = crash.message if crash else _last_error(report.longreprtext)
            self._result = {"status": report.outcome, "message": message[:1000]}


def _last_error(text: str) -> str:
    lines = text.splitlines() or [""]
    return next((line[1:].strip() for line in reversed(lines) if line.startswith("E ")), lines[-1])


def main() -> None:
    """Run pytest on the settings and the job whose files the command line names, and exit with its status."""
    job = json.loads(Path(sys.argv.pop()).read_bytes())
    project = start(sys.argv.pop())
    gc.freeze()  # or the collections at the end would go through all of pytest
    sys.exit(pytest.main(job["arguments"], [Plugin(project, job)]))


if __name__ == "__main__":
    main()
