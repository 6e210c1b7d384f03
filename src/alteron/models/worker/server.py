"""The worker's side: it answers requests with a Host, and reports what the model reads."""

from __future__ import annotations

import atexit
import faulthandler
import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, Any

from alteron.errors import AlteronError
from alteron.models.backends.backend import NOTICES
from alteron.models.backends.host import Host
from alteron.models.worker.protocol import EXIT, GREETING, MORE, Reply, messages, send
from alteron.models.worker.watch import FileWatcher

# Results go out when there are this many, or after this many seconds, so that a run that is killed loses few.
_MOST_RESULTS, _MOST_SECONDS = 32, 0.05


class WorkerLoop:
    """The main loop of a model's process: it reads requests from one pipe, and writes replies to another."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._host, self._watch, self._pid = Host(), FileWatcher(), os.getpid()

    def serve(self, import_path: Sequence[str]) -> None:
        """Answer requests until told to exit. `import_path` is the caller's, where the two share an interpreter."""
        sys.path[:] = dict.fromkeys([*import_path, *sys.path, str(Path.cwd())])
        del sys.argv[1:]  # a loader may parse them
        faulthandler.enable()
        gc.set_threshold(100_000)  # a framework's import makes millions of objects, and no garbage
        atexit.register(self._say_goodbye)
        self._replies.write(b"\n" + GREETING)
        self._watch.start()
        results: Iterator[Any] = iter(())
        for method, arguments in messages(self._requests):
            if method == EXIT:
                break
            if method != MORE:
                results = self._host.answer(method, arguments)
            self._send_some(results)

    def _say_goodbye(self) -> None:
        """Show that no exit hook ended the process. This one was registered first, so it runs after the model's."""
        # Python may collect an open file before its buffer, and takes a second to collect a framework.
        for each in gc.get_objects():
            if type(each) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
                with suppress(OSError, ValueError):
                    each.flush()
        gc.freeze()
        self._reply([], done=True)

    def _send_some(self, results: Iterator[Any]) -> None:
        """Send the next few results. The model then waits, so it never runs far ahead of what has been saved."""
        some, deadline = [], monotonic() + _MOST_SECONDS
        try:
            for result in results:
                some.append(result)
                if len(some) >= _MOST_RESULTS or monotonic() > deadline:
                    self._reply(some, done=False)
                    return
        except AlteronError as error:
            self._reply(some, done=True, error=str(error))
        else:
            self._reply(some, done=True)

    def _reply(self, results: list[Any], done: bool, error: str | None = None) -> None:
        if os.getpid() != self._pid:  # a copy that the model forked has come back here
            os._exit(0)
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            if not stream.closed:
                stream.flush()
        send(self._replies, Reply(results, done, error, NOTICES[:], self._watch.take()))
        NOTICES.clear()
