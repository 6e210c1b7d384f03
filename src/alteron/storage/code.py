"""Hashes of Alteron's own code, for the results that must be made again when it changes.

No list of files is kept. They are found by following imports, so one that is added or moved cannot be left out.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from alteron.storage.hashing import hash_file, hash_value, is_hidden

# Every `dvc repro` follows some 150 files' imports, and parsing them would take half a second.
_IMPORT = re.compile(r"^ *from (alteron[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_FOR_TYPE_CHECKERS = re.compile(r"^if TYPE_CHECKING:\n(?:(?: .*)?\n)*", re.MULTILINE)


def hash_code(name: str) -> str:
    """Hash all the code and data that a module or a whole package of Alteron can run or read."""
    return hash_value({each: hash_file(path) for each, path in code_files(name).items()})


def code_files(name: str) -> dict[str, Path]:
    """Return the files of a module or a whole package, of all that they import from Alteron, and the data beside them.

    `name` is dotted, as in "alteron.models". Each key is a path as in the wheel, such as "alteron/models/spec.py".
    """
    files = _all_files()
    waiting = [file for file in files if file.endswith(".py") and f"{_module(file)}.".startswith(f"{name}.")]
    if not waiting:
        raise ValueError(f"{name} is no module of Alteron")
    found: set[str] = set()
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _imported_by(file)
    packages = {file.rpartition("/")[0] for file in found}
    found |= {file for file in files if not file.endswith(".py") and _package_of_data(file) in packages}
    return {file: files[file] for file in sorted(found)}


def _module(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _package_of_data(file: str) -> str:
    """Return the nearest folder above a data file that is a package."""
    folder = file.rpartition("/")[0]
    return folder if f"{folder}/__init__.py" in _all_files() else _package_of_data(folder)


@cache
def _imported_by(file: str) -> list[str]:
    """Return the files that importing this one runs: its package's `__init__`, and its imports, even in functions."""
    files = _all_files()
    modules = [_module(file).rpartition(".")[0]]
    for module, names in _IMPORT.findall(_FOR_TYPE_CHECKERS.sub("", files[file].read_text("utf-8"))):
        modules += [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    stems = [module.replace(".", "/") for module in modules]
    return [each for stem in stems for each in (f"{stem}.py", f"{stem}/__init__.py") if each in files]


@cache
def _all_files() -> dict[str, Path]:
    """Return every file of the library and the stages. In a checkout, the stages lie outside the library's folder."""
    files: dict[str, Path] = {}
    for package in "alteron", "alteron.stages":
        spec = find_spec(package)
        assert spec
        assert spec.origin
        files.update(_walk(Path(spec.origin).parent, package.replace(".", "/")))
    return files


def _walk(folder: Path, name: str) -> Iterator[tuple[str, Path]]:
    for path in folder.iterdir():
        if is_hidden(path.name):
            continue
        if path.is_dir():
            yield from _walk(path, f"{name}/{path.name}")
        else:
            yield f"{name}/{path.name}", path
