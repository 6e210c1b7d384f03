"""The messages between Alteron and a worker. They are pickled, in a form that every supported Python reads."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

GREETING = b"alteron-worker\n"
"""The worker's first line. An interpreter may print other lines as it starts."""
MORE, EXIT = "more", "exit"
"""Requests besides a Host's methods: to go on with the answer under way, and to end the process."""


class Access(NamedTuple):
    """What a model did with a path."""

    signature: tuple[int, ...] | None
    """As it was when the model first touched it. None if nothing was there."""
    opened: bool = False
    """Whether it was opened for reading before any write. If not, it was only looked at, or only written."""
    written: bool = False


class Reply(NamedTuple):
    """One message from a worker: the next few results of a request, and whether they are the last."""

    results: list[Any]
    done: bool
    error: str | None
    notices: list[str]
    accesses: dict[str, Access]
    """Those since the last reply, by absolute path."""


def send(pipe: IO[bytes], message: object) -> None:
    """Write one pickled message to a pipe, and flush it."""
    pipe.write(pickle.dumps(message, protocol=4))
    pipe.flush()


def messages(pipe: IO[bytes]) -> Iterator[Any]:
    """Yield each message until the other side ends, even in the middle of one."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
