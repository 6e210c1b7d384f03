"""Carries connections into and out of a sandbox that has no network, through a socket in its scratch folder."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable
from contextlib import suppress


def relay(listener: socket.socket, connect: Callable[[], socket.socket]) -> None:
    """Join each connection to `listener` with a new one from `connect`, in the background, until it is shut down."""

    def accept() -> None:
        with suppress(OSError):
            while True:
                _in_the_background(_join, listener.accept()[0], connect)

    _in_the_background(accept)


def unix_socket(path: str) -> socket.socket:
    """Return a connection to the socket at a path."""
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    return connection


def _in_the_background(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _join(near: socket.socket, connect: Callable[[], socket.socket]) -> None:
    with near, suppress(OSError), connect() as far:
        answering = _in_the_background(_copy, far, near)
        _copy(near, far)
        answering.join()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)
