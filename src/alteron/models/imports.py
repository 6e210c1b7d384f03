"""Keeping two versions' Python modules apart, since each may have its own helper.py."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

_LOADER_MODULE = "alteron_loader"


class ImportScope:
    """The modules of a folder, and of any that its code puts on sys.path. They exist only while the scope is active."""

    def __init__(self, folder: Path) -> None:
        self._roots = [str(folder.resolve())]
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        known, path, wrote_bytecode = sys.modules.copy(), list(sys.path), sys.dont_write_bytecode
        sys.modules.update(self._modules)
        sys.path[:0] = self._roots
        sys.dont_write_bytecode = True
        importlib.invalidate_caches()
        try:
            yield
        finally:
            sys.dont_write_bytecode = wrote_bytecode
            added = [entry for entry in dict.fromkeys(sys.path) if entry in self._roots or entry not in path]
            shared = [entry for entry in added if "site-packages" in Path(entry).parts]  # a library's own doing
            self._roots = [entry for entry in added if entry not in shared]
            imported = [name for name in sys.modules.copy() if name not in known]
            self._modules = {name: sys.modules.pop(name) for name in imported if self._owns(name)}
            sys.path[:] = path + shared

    def _owns(self, name: str) -> bool:
        """Only what was found directly in a root counts, not a virtual environment that lies inside one."""
        if name == _LOADER_MODULE:
            return True
        tops = [Path(root).resolve() / name.partition(".")[0] for root in self._roots]
        file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        if not file:  # a package without __init__.py
            return any(top.is_dir() for top in tops)
        place = Path(file).parent.resolve() / Path(file).name
        return any(place.is_relative_to(top) or place == top.with_suffix(".py") or top.is_symlink() for top in tops)


def run_file(path: Path) -> ModuleType:
    """Compile from source: cached bytecode would hide an edit of the same size made within the same second."""
    module = sys.modules[_LOADER_MODULE] = ModuleType(_LOADER_MODULE)
    module.__file__ = str(path.resolve())
    exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    return module
