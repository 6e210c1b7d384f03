"""Stands in where there is no bubblewrap. It stops accidents in Python code, and is no defence against an attacker."""

from __future__ import annotations

import os
import socket
import sys
from pathlib import Path
from typing import Any
from weakref import WeakSet

_NETWORK = {"socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo", "socket.gethostbyname"}
_LOOPBACK = "127.0.0.1", "::1", "localhost"
_STARTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}
# For each event, which of its arguments are paths that change, and which holds the folder that each is relative to.
_CHANGES: dict[str, dict[int, int | None]] = {
    "os.chmod": {0: 2},
    "os.link": {1: 3},
    "os.mkdir": {0: 2},
    "os.remove": {0: 1},
    "os.rename": {0: 2, 1: 3},
    "os.rmdir": {0: 1},
    "os.symlink": {1: 2},
    "os.truncate": {0: None},
    "shutil.rmtree": {0: None},
}


def install_guard(writable: list[str], ports: set[int]) -> None:
    """Make this process raise `PermissionError` if it uses the network, or changes a file outside `writable`.

    It may still reach these `ports` of this machine, and the servers that it starts itself.
    """
    servers: WeakSet[socket.socket] = WeakSet()
    folders = [Path(folder).resolve() for folder in (*writable, os.devnull, "/dev/shm")]

    def check(path: Any) -> None:
        if not isinstance(path, int) and not any(map(Path(os.fsdecode(path)).resolve().is_relative_to, folders)):
            raise PermissionError(f"alteron pr lets no test write outside its scratch folder: {path}")

    def is_allowed(event: str, arguments: tuple[Any, ...]) -> bool:
        if event in ("socket.getaddrinfo", "socket.gethostbyname"):
            return arguments[0] in _LOOPBACK
        address = arguments[1]
        own = (each.getsockname()[1] for each in servers if each.fileno() >= 0 and each.family != socket.AF_UNIX)
        return isinstance(address, tuple) and address[0] in _LOOPBACK and address[1] in {*ports, *own}

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.bind":
            servers.add(arguments[0])
        if event in _NETWORK and not is_allowed(event, arguments):
            raise PermissionError("alteron pr lets no test use the network")
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            check(arguments[0])
        for path, folder in _CHANGES.get(event, {}).items():
            if folder is None or arguments[folder] in (None, -1):
                check(arguments[path])

    sys.addaudithook(audit)


def forbid_programs() -> None:
    """Make this process raise `PermissionError` if it starts another program.

    This is for generated tests, whose arguments nobody has read. The guard cannot follow them into another program.
    """

    def audit(event: str, _: tuple[Any, ...]) -> None:
        if event in _STARTS:
            raise PermissionError("without bubblewrap, alteron pr lets no generated test start a program")

    sys.addaudithook(audit)
