"""Which code is the project's, and the limits under which it runs."""

from __future__ import annotations

import json
import os
import re
import resource
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from .guard import install_guard
from .relay import relay, unix_socket

_SHORTEST_SECRET = 8  # a shorter value, such as "1" or "test", is everywhere

SPECIAL = re.compile(
    r"__(eq|lt|le|gt|ge|str|repr|format|bool|len|iter|next|call|enter|exit|aenter|aexit|aiter|anext|await|getitem"
    r"|setitem|delitem|int|float|index|fspath|neg|abs|invert|round|r?(add|sub|mul|matmul|truediv|floordiv|mod|pow|and|or))__"
)
"""The special methods that Python 3 acts on, and for whose loss nothing else stands in."""


class Project:
    """The commit under test, as the agent knows it: its settings, and which files are its product."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.root = Path(settings["root"]).resolve()
        self._files = {str(self.root / name): name for name in settings["product"]}
        values = (os.environ.get(name, "") for name in settings["variables"])
        self.secrets = [each for each in values if len(each) >= _SHORTEST_SECRET]
        """The values of the variables that tests are given, which no reply may hold."""
        self._known: dict[str, str | None] = {}

    def file(self, filename: str) -> str | None:
        """Return a file's path in the repository if it is the product's code, and None for a test or a library."""
        if filename not in self._known:
            self._known[filename] = self._files.get(str(Path(filename).resolve()))
        return self._known[filename]

    def home(self, thing: object) -> str | None:
        """Return the product's file that defines a class or a function, or None if it is not the product's."""
        module = sys.modules.get(str(getattr(thing, "__module__", None)))
        return self.file(getattr(module, "__file__", None) or "")

    def origin(self, thing: object) -> str | None:
        """Return "file::name" for a class or a function of the product, and None for any other."""
        home = self.home(thing)
        return f"{home}::{getattr(thing, '__qualname__', '')}" if home else None

    def classes(self, kind: type) -> list[type]:
        """Return those of a class and its bases that the product defines, nearest first."""
        return [base for base in kind.__mro__ if self.home(base)]


def start(settings_file: str) -> Project:
    """Read the agent's settings, limit this process's memory and file sizes, and return the project.

    Under bubblewrap, the project's services are brought to their ports. Without it, the guard is installed.
    """
    settings = json.loads(Path(settings_file).read_bytes())
    # RLIMIT_AS would count the address space that numerical libraries reserve and never use.
    limits = {resource.RLIMIT_DATA: settings["memory"], resource.RLIMIT_FSIZE: 2**30, resource.RLIMIT_CORE: 0}
    for limit, most in limits.items():
        with suppress(ValueError):  # a lower one is in force already
            resource.setrlimit(limit, (most, most))
    if settings["guarded"]:
        install_guard(settings["writable"], set(map(int, settings["services"])))
    else:
        for port, path in settings["services"].items():
            relay(socket.create_server(("127.0.0.1", int(port))), partial(unix_socket, path))
    sys.path += settings["script_folders"]  # last, or a script called logging.py would hide the standard library's
    return Project(settings)


def as_line(reply: object) -> bytes:
    """Return a reply as one line of JSON, with half a surrogate pair spelled out, since a strict reader refuses one."""
    text = json.dumps(reply, ensure_ascii=False)
    return re.sub("[\ud800-\udfff]", lambda half: "\\" + ascii(half[0])[1:-1], text).encode() + b"\n"


def is_private(name: str) -> bool:
    """Tell whether any part of a dotted name starts with an underscore, and does not end in two as `__init__` does."""
    return any(part.startswith("_") and not part.endswith("__") for part in name.split("."))


def public_home(thing: Any) -> str | None:
    """Return the outermost public module from which a class or a function can be imported, or None."""
    parts = str(getattr(thing, "__module__", None)).split(".")
    name = getattr(thing, "__qualname__", "_")
    modules = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
    for module in (*modules, modules[0].lstrip("_")):  # operator's functions say that they are _operator's
        if not is_private(f"{module}.{name}") and getattr(sys.modules.get(module), "__dict__", {}).get(name) is thing:
            return module
    return None
