"""Runs generated tests that stand alone. The project is imported once, and each job runs in a fork of that."""

from __future__ import annotations

import os
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from .forks import Channel, import_all, in_a_fork, run_test_in_a_fork
from .project import Project, start
from .running import run_alone, warm_up
from .survey import survey


def _run_reproducer(project: Project, job: dict[str, Any]) -> dict[str, Any]:
    """Run pytest on a reproducer's text from the project's folder, as a user would, and return the exit status."""
    import pytest

    os.chdir(project.root)
    with tempfile.TemporaryDirectory(dir=".") as folder:
        (file := Path(folder, "test_reproducer.py")).write_text(job["text"], "utf-8")
        return {"status": int(pytest.main([*job["options"], str(file)]))}


_JOBS = {"run": run_alone, "pytest": _run_reproducer, "survey": survey}


def _do(project: Project, job: dict[str, Any]) -> dict[str, Any]:
    os.chdir(tempfile.gettempdir())
    return _JOBS[job["do"]](project, job)


def _answer(project: Project, channel: Channel, job: dict[str, Any]) -> bytes:
    if job["do"] == "import":
        import_all(job["modules"])
        warm_up(project)
        return b"{}\n"
    if job["do"] == "warm":
        with tempfile.TemporaryDirectory() as folder, suppress(BaseException):
            os.chdir(folder)
            exec(job["code"], {})
        os.chdir(project.root)
        import_all([])
        return b"{}\n"
    fork = run_test_in_a_fork if job["do"] == "run" else in_a_fork
    return fork(project, channel, partial(_do, project, job), job["seconds"])


def main() -> None:
    """Answer each line of JSON on standard input with one on standard output, until the input ends."""
    channel, project = Channel(), start(sys.argv.pop())
    warm_up(project)
    channel.serve(partial(_answer, project, channel))


if __name__ == "__main__":
    main()
