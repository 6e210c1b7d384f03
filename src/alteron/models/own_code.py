"""The user's Python files behind a loader, which no package's version stands for."""

import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path

from alteron.models.spec import ModelSpec
from alteron.storage.hashing import hash_file

_INSTALLED = ("site-packages", "dist-packages")
_STANDARD = sysconfig.get_path("stdlib")


def own_code(spec: ModelSpec, imported_before: Collection[str]) -> list[str] | None:
    """Their hashes, once the model is loaded. None if one was imported earlier and may have been edited since."""
    import psutil

    modules = {name: file for name in list(sys.modules) if (file := _own_file(name))}
    files = {file for name, file in modules.items() if name not in imported_before}.union(_around_loader(spec, modules))
    declared, started = [path.resolve() for path in spec.dependencies], psutil.Process().create_time()
    for name, file in modules.items():
        matters = name in imported_before and (file in files or any(map(file.is_relative_to, declared)))
        if matters and file.stat().st_mtime > started:
            return None
    return sorted(hash_file(file) for file in files if file.is_file())


def _own_file(name: str) -> Path | None:
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    top = name.partition(".")[0]
    if not isinstance(file, str) or top in ("alteron", "__main__") or top in sys.stdlib_module_names:
        return None
    elsewhere = any(folder in file for folder in _INSTALLED) or file.startswith(_STANDARD)
    return None if elsewhere or not Path(file).is_file() else Path(file).resolve()


def _around_loader(spec: ModelSpec, modules: dict[str, Path]) -> Iterator[Path]:
    """Also what it has not imported yet: the files beside it, or the rest of its package."""
    module = spec.loader.module if spec.loader else None
    if isinstance(module, Path):
        yield from module.resolve().parent.glob("*.py")
    elif module and (file := modules.get(module)):
        depth = module.count(".") + (file.stem == "__init__")
        yield from file.parents[depth - 1].rglob("*.py") if depth else file.parent.glob("*.py")
