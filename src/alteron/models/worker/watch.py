"""Observing which files a model reads, looks for and writes, apart from those of its libraries and the system."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import wraps
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from alteron.models.worker.protocol import Access

_STAT, _READLINK = os.stat, os.readlink
_STANDARD_LIBRARY = f"{Path(os.__file__).parent}{os.sep}"
_SYSTEM = ("/dev", "/etc", "/proc", "/run", "/sys")
_UNDER_A_PREFIX = ("bin", "include", "lib", "lib64", "sbin", "share", "Lib", "DLLs", "pyvenv.cfg")
# Installed packages count by their versions, and the hub's cache by the model's `revision`.
_NOT_THE_MODELS = re.compile(
    r"[\\/](site-packages|dist-packages|__pycache__|\.git|\.dvc|models--[^\\/]+)([\\/]|$)|\.(egg|dist)-info"
)


def signature(path: str) -> tuple[int, ...] | None:
    """Return numbers that change whenever the file does, or None if there is no such file."""
    try:
        found = _STAT(path)
    except (OSError, ValueError):
        return None
    return stat.S_IFMT(found.st_mode), found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _is_standard(file: str) -> bool:
    return file.startswith(("<frozen", _STANDARD_LIBRARY)) and not _NOT_THE_MODELS.search(file)


def _foreign_folders() -> tuple[str, ...]:
    """Return the folders of the system, Python, the hub's cache and Alteron, unless the working one is inside."""
    prefixes = {sys.prefix, sys.base_prefix, "/", "/usr", "/usr/local"}
    hub = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    folders = [*map(Path, _SYSTEM), *(Path(prefix, name) for prefix in prefixes for name in _UNDER_A_PREFIX)]
    folders += [Path(os.path.expanduser(hub)), Path(__file__).parents[2]]  # noqa: PTH111
    here = Path.cwd()
    return tuple(
        f"{form}{os.sep}" for each in folders for form in (each, each.resolve()) if not here.is_relative_to(form)
    )


class FileWatcher:
    """A record of the paths that a model's process reads, looks for and writes, apart from those of libraries.

    It sees what goes through Python. What native code or another process opens shows only if Python looked first.
    """

    def __init__(self) -> None:
        self._foreign = _foreign_folders()
        self._seen: dict[str, Access] = {}
        self._unreported: list[str] = []

    def start(self) -> None:
        """Begin to record, by hooking this process's audit events, imports, `os.stat` and `os.readlink` for good."""
        sys.addaudithook(self._audit)
        sys.meta_path.insert(0, self)
        self._watch_stat()
        self._watch_links()
        self._compile_own_code_afresh()

    def take(self) -> dict[str, Access]:
        """Return the accesses that are new or have changed since the last call, by absolute path."""
        taken, self._unreported = self._unreported, []
        return {path: self._seen[path] for path in taken}

    def _model_path(self, given: object) -> str | None:
        """Return the absolute form of a path that may belong to the model, or None for any other."""
        if not isinstance(given, (str, bytes, os.PathLike)):
            return None
        path = os.fsdecode(given)
        if _NOT_THE_MODELS.search(path) or path.startswith("<"):
            return None
        with suppress(OSError, ValueError):
            above, up, below = path.rpartition(f"..{os.sep}")  # `..` leads up from where a link points
            path = os.path.abspath(os.path.realpath(above + up) + os.sep + below if up else path)  # noqa: PTH100
            return None if f"{path}{os.sep}".startswith(self._foreign) or _NOT_THE_MODELS.search(path) else path
        return None

    def _note(self, given: object, opened: bool = False, written: bool = False) -> None:
        if not (path := self._model_path(given)):
            return
        before = self._seen.get(path)
        first = before or Access(signature(path))
        now = Access(first.signature, first.opened or (opened and not first.written), first.written or written)
        if now != before:
            self._seen[path] = now
            self._unreported.append(path)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            flags = arguments[2]
            written = bool(flags & (os.O_WRONLY | os.O_RDWR))
            if written or not self._is_folder(arguments[0]):
                self._note(arguments[0], not flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC), written)
        elif event in ("os.listdir", "os.scandir"):
            # Libraries list the folders on the import path to find packages, which says nothing about the model.
            folder, caller = self._model_path(arguments[0] or "."), sys._getframe(1)
            is_import = "importlib" in caller.f_code.co_filename
            if folder and not is_import and (folder not in sys.path or self._is_models_call(caller)):
                self._note(os.path.realpath(folder))
        elif event == "sqlite3.connect":
            self._note(arguments[0])
        elif event == "import":
            self._note(arguments[1], opened=True)  # only a compiled extension comes with its path
        elif event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir"):
            for path in arguments[:2]:
                self._note(path, written=True)

    def _is_models_call(self, frame: FrameType | None) -> bool:
        """Tell whether the nearest caller outside the standard library is the model's own code."""
        while frame and _is_standard(frame.f_code.co_filename):
            frame = frame.f_back
        return bool(frame and self._model_path(frame.f_code.co_filename))

    def _is_folder(self, given: object) -> bool:
        path = self._model_path(given)
        found = signature(path) if path else None
        return bool(found and found[0] == stat.S_IFDIR)

    def _watch_stat(self) -> None:
        """Replace `os.stat` with one that notes each file.

        Python audits no `stat`, yet that is how a model asks whether a file exists, or a library finds weights.
        """

        @wraps(_STAT)
        def watched(path: Any, **options: Any) -> os.stat_result:
            if options.get("dir_fd") is None and not self._is_folder(path):
                self._note(path)
            return _STAT(path, **options)

        for supported in os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks:
            if _STAT in supported:
                supported.add(watched)
        os.stat = watched

    def _watch_links(self) -> None:
        """Replace `os.readlink` with one that notes each link.

        A model that resolves a link opens only its target, and would not show that the link was moved.
        """

        @wraps(_READLINK)
        def watched(path: Any, **options: Any) -> Any:
            target = _READLINK(path, **options)
            self._note(path)
            return target

        os.readlink = watched

    def _compile_own_code_afresh(self) -> None:
        """Make imports compile the model's own modules from their source.

        Cached bytecode would hide an edit that keeps the file's size and time. None is written either.
        """
        cached = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if not self._model_path(loader.path):
                return cached(loader, name)
            return loader.source_to_code(loader.get_data(loader.path), loader.path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Note each place where the model's own code looks for a module, and leave the finding to other finders.

        A new file in such a place would change the import.
        """
        last = name.rpartition(".")[2]
        if self._is_models_call(sys._getframe(1)):
            for folder in filter(self._model_path, sys.path if path is None else path):
                self._note(Path(folder, f"{last}.py"))
                self._note(Path(folder, last, "__init__.py"))
