"""Takes a job a line and answers it. The project is imported once, and each job runs in a fork of that."""

from __future__ import annotations

import gc
import json
import os
import select
import shutil
import signal
import sys
import tempfile
import time
from contextlib import suppress
from importlib import import_module
from typing import Any

from .project import Project, as_line, start
from .running import run, run_pytest, warm_up
from .survey import survey

_JOBS = {"run": run, "pytest": run_pytest, "survey": survey}


def _in_a_fork(project: Project, job: dict[str, Any], private: list[int]) -> bytes:
    """Do a job in a child process and a new folder, and return its answer, or else that it hung or how it died.

    The child closes the descriptors in `private`.
    """
    folder = tempfile.mkdtemp(dir=project.settings["scratch"])
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.setpgid(0, 0)
            for descriptor in reading, *private:
                os.close(descriptor)
            os.chdir(folder)
            ours = os.getpid()
            answer = as_line(_JOBS[job["do"]](project, job))
            if os.getpid() == ours:  # the test may have forked
                with os.fdopen(writing, "wb") as pipe:
                    pipe.write(answer)
        finally:
            os._exit(0)
    os.close(writing)
    answer, deadline, ended = b"", time.monotonic() + job["seconds"], False
    while not (ended or answer.endswith(b"\n")):
        if not select.select([reading], [], [], max(0, deadline - time.monotonic()))[0]:
            break
        part = os.read(reading, 1 << 16)
        answer, ended = answer + part, not part
    os.close(reading)
    for kill in os.killpg, os.kill:
        with suppress(OSError):
            kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    shutil.rmtree(folder, ignore_errors=True)
    if answer.endswith(b"\n"):
        return answer
    how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return as_line({"ended": how} if ended else {"hung": job["seconds"]})


def main() -> None:
    """Answer each line of JSON on standard input with one on standard output, until the input ends."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    project = start(sys.argv.pop())
    warm_up(project)
    for line in jobs:
        job = json.loads(line)
        if job["do"] == "import":
            with suppress(BaseException):  # a test that needs it fails the same way, and says how
                import_module(job["module"])
            gc.freeze()  # or each fork's first collection would copy every page
            answers.write(b"{}\n")
        else:
            answers.write(_in_a_fork(project, job, [jobs.fileno(), answers.fileno()]))
        answers.flush()


if __name__ == "__main__":
    main()
