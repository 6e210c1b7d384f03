"""Taking jobs a line at a time, and doing each in a process that ends with it."""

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
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from .project import Project, as_line


class Channel:
    """Standard input and output, taken over for jobs and answers. What the project prints goes nowhere."""

    def __init__(self) -> None:
        self._jobs, self._answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        for descriptor in 0, 1, 2:
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)

    def serve(self, answer: Callable[[dict[str, Any]], bytes]) -> None:
        """Answer each line of JSON with another, until the input ends."""
        for line in self._jobs:
            self._answers.write(answer(json.loads(line)))
            self._answers.flush()

    def leave(self) -> None:
        """Cut a child process off, so that nothing that it does can pass for an answer."""
        for stream in self._jobs, self._answers:
            os.dup2(0, stream.fileno())


def run_test_in_a_fork(project: Project, channel: Channel, test: Callable[[], dict[str, Any]], seconds: float) -> bytes:
    """Run a test in a child process, and import what it had to, so that no later one pays for that again.

    A test that ran out of work on the way is given another try.
    """

    def work() -> dict[str, Any]:
        known = {*sys.modules, "__test__"}
        return {**test(), "imported": [name for name in sys.modules if name not in known]}

    answer = in_a_fork(project, channel, work, seconds)
    if answer.endswith(b'"imported": []}\n') or not (reply := json.loads(answer)).get("imported"):
        return answer
    import_all(reply["imported"])
    return in_a_fork(project, channel, work, seconds) if reply.get("hung") else answer


def import_all(modules: list[str]) -> None:
    """Import some modules. A failure is ignored: a test that needs one fails the same way, and says how."""
    for name in modules:
        with suppress(BaseException):
            import_module(name)
    gc.freeze()  # or each fork's first collection would copy every page


def in_a_fork(project: Project, channel: Channel, work: Callable[[], object], seconds: float) -> bytes:
    """Do some work in a child process, and return its answer as JSON, or else that it hung or how it died.

    The child has a temporary folder of its own.
    """
    folder = tempfile.mkdtemp(dir=project.settings["scratch"])
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.setpgid(0, 0)
            os.close(reading)
            channel.leave()
            tempfile.tempdir, ours = folder, os.getpid()
            answer = as_line(work())
            if os.getpid() == ours:  # the test may have forked
                with os.fdopen(writing, "wb") as pipe:
                    pipe.write(answer)
        finally:
            os._exit(0)
    os.close(writing)
    answer, deadline, ended = b"", time.monotonic() + seconds, False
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
    return as_line({"ended": how} if ended else {"hung": True})
