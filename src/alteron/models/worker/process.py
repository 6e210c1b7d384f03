"""Starting a model's process, asking it, and saying why when it does not answer."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any

from alteron.console import say
from alteron.errors import AlteronError
from alteron.models.worker import main
from alteron.models.worker.protocol import EXIT, GREETING, MORE, Access, Reply, messages, send

_POLL = 0.2  # seconds between looks at whether the process is alive
_EXIT_SECONDS = 5  # for its exit hooks
_SIGNAL_ADVICE = {"SIGKILL": "The machine may have run out of memory: lower `batch_size`, or use a larger machine."}


class WorkerDiedError(AlteronError):
    """The model's process ended without being told to."""


class WorkerProcess:
    """A child process that holds one model, and answers one request at a time.

    Asking anew abandons the rest of the last answer. A reply that takes over `timeout` seconds ends the process.
    """

    def __init__(self, python: Path | None, timeout: float) -> None:
        """Start the process. Without `python`, it uses this interpreter and its import path."""
        self.accesses: dict[str, Access] = {}
        """Every file that the model has touched so far."""
        self._python, self._timeout, self._reply_is_due = python, timeout, False
        self._replies: SimpleQueue[Reply | None] = SimpleQueue()
        import_path = [] if python else [str(Path(entry).absolute()) for entry in sys.path]
        self._process = subprocess.Popen(
            [python or sys.executable, main.__file__, *import_path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # so that all that it starts can be ended together
        )
        # Its input ends when this process does, even by `kill -9`. The worker may be too stuck to notice by itself.
        watchdog = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{self._process.pid}"]
        self._watchdog: subprocess.Popen[bytes] | None = None
        if os.name == "posix":
            self._watchdog = subprocess.Popen(
                watchdog, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
            )
        Thread(target=self._listen, daemon=True).start()

    def ask(self, method: str, *arguments: object) -> Iterator[Any]:
        """Send a call of one of Host's methods now, and return an iterator over its results.

        The iterator raises AlteronError if the model fails, dies or takes too long.
        """
        self._send(method, *arguments)
        return self._results("load" if method.startswith("load") else "answer a batch")

    def finish(self) -> None:
        """Tell the process to exit, and wait a few seconds for its exit hooks. Do nothing while a reply is due.

        A hook that crashes, or ends the process itself, is an error.
        """
        if not self._reply_is_due:
            self._send(EXIT)
            with suppress(Empty, subprocess.TimeoutExpired):  # a thread that will not end changes no answer
                self._next_reply(_EXIT_SECONDS, "in an exit hook")
                self._process.wait(_EXIT_SECONDS)

    def kill(self) -> None:
        """End the process, and all that it started."""
        if self._watchdog and self._watchdog.returncode is None:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._watchdog.kill()
            self._watchdog.communicate()
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _listen(self) -> None:
        """Queue each reply that follows the greeting, and then None when the pipe closes."""
        assert self._process.stdout
        try:
            with self._process.stdout as pipe:
                if GREETING in iter(pipe.readline, b""):
                    for reply in messages(pipe):
                        self._replies.put(reply)
        finally:
            self._replies.put(None)

    def _send(self, method: str, *arguments: object) -> None:
        assert self._process.stdin
        assert not self._reply_is_due
        self._reply_is_due = True
        if self._process.poll() is None:
            with suppress(OSError):  # the wait for the reply says why
                send(self._process.stdin, (method, arguments))

    def _results(self, task: str) -> Iterator[Any]:
        while True:
            reply = self._receive(task)
            yield from reply.results
            if reply.error is not None:
                raise AlteronError(reply.error)
            if reply.done:
                return
            self._send(MORE)

    def _receive(self, task: str) -> Reply:
        try:
            reply = self._next_reply(self._timeout, f"before it could {task}")
        except Empty:
            self.kill()
            raise AlteronError(
                f"it did not {task} within {self._timeout:g} s, and was stopped. If it is only slow, raise "
                "`timeout` in its model.yaml."
            ) from None
        self._reply_is_due = False
        return reply

    def _next_reply(self, timeout: float, when: str) -> Reply:
        """Wait for a reply, and take in its accesses and notices. Raise Empty after `timeout` seconds."""
        deadline = monotonic() + timeout
        while True:
            had_ended = self._process.poll() is not None  # a child of the model may hold the pipe open
            try:
                reply = self._replies.get(timeout=_POLL)
            except Empty:
                if not had_ended:
                    if monotonic() > deadline:
                        raise
                    continue
                reply = None
            if reply is None:
                raise self._died(when)
            self.accesses |= reply.accesses
            for notice in reply.notices:
                say(notice, "yellow")
            return reply

    def _died(self, when: str) -> WorkerDiedError:
        """Clear up after a process that has ended, and return the error that says how it did."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        self.kill()
        process = f"its process ({self._python})" if self._python else "its process"
        if (status := self._process.returncode) >= 0:
            return WorkerDiedError(
                f"{process} ended with status {status} {when}. See what it printed above, and remove any call of "
                "os._exit from the model's code."
            )
        name = signal.Signals(-status).name if -status in list(signal.Signals) else f"signal {-status}"
        advice = _SIGNAL_ADVICE.get(name, "See what it printed above, and fix the model's code or its libraries.")
        return WorkerDiedError(f"{process} was killed by {name} ({signal.strsignal(-status)}) {when}. {advice}")
