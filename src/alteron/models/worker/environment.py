"""The Python environment in which a model runs: finding or building it, and saying what it holds."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from alteron.console import say
from alteron.errors import AlteronError
from alteron.storage.cache_folder import cache_folder
from alteron.storage.hashing import hash_path, hash_value

_INFERENCE_LIBRARIES = (
    "numpy",
    "onnxruntime",
    "peft",
    "safetensors",
    "scikit-learn",
    "spacy",
    "tokenizers",
    "torch",
    "transformers",
)
_IN_A_VENV = Path("Scripts/python.exe" if os.name == "nt" else "bin/python")
_DESCRIBE = "import json, sys; print(); print(json.dumps([list(sys.version_info[:2]), sys.path[1:]]))"
_LOOKS_LIKE_A_PATH = re.compile(r"^\.|/|\.(whl|gz|zip)$")
_OLDEST = [3, 9]
_PATIENCE = 60  # seconds for an interpreter to start


@dataclass(frozen=True)
class Environment:
    """A Python interpreter, and the packages that are installed for it."""

    python: Path | None
    """None for the interpreter that runs Alteron."""
    python_version: str
    packages: dict[str, str]
    """Each one's version. For one that came from a folder or a URL, a hash of its files follows a space."""

    @property
    def libraries(self) -> dict[str, str]:
        """The version of each inference library that is installed, such as torch, by its name."""
        return {name: self.packages[name].split()[0] for name in _INFERENCE_LIBRARIES if name in self.packages}

    def sha256(self, of_every_package: bool) -> str:
        """Hash Python's version and every package or, without `of_every_package`, the inference libraries' versions."""
        return hash_value([self.python_version, self.packages] if of_every_package else self.libraries)


def open_environment(python: str | None = None, requirements: Path | None = None, root: Path = Path()) -> Environment:
    """Return the environment of `python`, or by default this process's. A path to `python` starts at `root`.

    With `requirements`, return a virtual environment that holds them, built on that interpreter and cached.
    """
    interpreter = _find(python, root) if python else None
    if requirements:
        interpreter = _build(requirements, interpreter or Path(sys.executable))
    version, folders = _ask(interpreter) if interpreter else (list(sys.version_info[:2]), sys.path)
    return Environment(interpreter, ".".join(map(str, version)), dict(_packages(folders)))


def _find(python: str, root: Path) -> Path:
    """Return the interpreter that a path, a virtual environment's folder, or a name on PATH stands for."""
    place = root / Path(python).expanduser()
    found = shutil.which((place / _IN_A_VENV if place.is_dir() else place).absolute()) or shutil.which(python)
    if not found:
        raise AlteronError(
            f"{place}: no Python interpreter there, or by that name on PATH. "
            "Give an interpreter, or a virtual environment's folder."
        )
    return Path(found).absolute()  # not resolved: a virtual environment's is a link to the one that it was made from


def _ask(interpreter: Path) -> tuple[list[int], list[str]]:
    """Return an interpreter's version and import path."""
    try:
        done = subprocess.run(
            [interpreter, "-c", _DESCRIBE], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, timeout=_PATIENCE
        )
        version, folders = json.loads(done.stdout.splitlines()[-1])
    except (OSError, subprocess.TimeoutExpired, LookupError, TypeError, ValueError) as error:
        raise AlteronError(f"{interpreter}: does not run as a Python interpreter. Check the path.") from error
    if version < _OLDEST:
        raise AlteronError(
            f"{interpreter}: Python {version[0]}.{version[1]} is too old to run a model. Use 3.9 or later."
        )
    return version, folders


def _packages(import_path: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each installed package with its version. Of two with one name, the one that is imported comes last."""
    # Some libraries put their own bundled packages on the path, so those would come and go with what is imported.
    folders = [folder for folder in map(Path, reversed(import_path)) if "site-packages" not in folder.parent.parts]
    for info in (path for folder in folders for path in sorted(folder.glob("*.dist-info"))):
        name, _, version = info.stem.partition("-")
        # `pip install .` gives new code under an old version number.
        if (info / "direct_url.json").exists() and (info / "RECORD").exists():
            lines = (info / "RECORD").read_text("utf-8").splitlines()
            own_files = [line for line in lines if not re.search(r"^\.\.|\.dist-info/|\.pyc,", line)]
            version += " " + hash_value(sorted(own_files))
        yield re.sub(r"[_.]", "-", name).lower(), version


def _hash_named_files(requirements: Path, found: dict[Path, str]) -> dict[Path, str]:
    """Hash a requirements file, and the other such files, wheels and folders that it names."""
    found[requirements.resolve()] = hash_path(requirements)
    for line in requirements.read_text("utf-8", "replace").splitlines():
        nested = re.match(r"\s*(?:-[rc]|--requirement|--constraint)[\s=]*(\S+)", line)
        words = line.partition(" #")[0].replace("file://", "").replace("@", " ").split()
        is_option = line.lstrip().startswith(("-", "#"))
        local = [word.partition("[")[0] for word in words if not is_option and _LOOKS_LIKE_A_PATH.search(word)]
        for name in [nested[1]] if nested else local:
            path = (requirements.parent / unquote(name.rstrip(";"))).resolve()
            if path.exists() and path not in found:
                found |= _hash_named_files(path, found) if nested else {path: hash_path(path)}
    return found


def _build(requirements: Path, base: Path) -> Path:
    """Return the interpreter of a cached virtual environment, which uv builds the first time."""
    from filelock import FileLock
    from uv import find_uv_bin

    is_editable = re.search(rb"(?m)^\s*(-e|--editable)", requirements.read_bytes())
    home = str(requirements.parent.resolve()) if is_editable else ""  # an editable install points into its folder
    name = hash_value([list(_hash_named_files(requirements, {}).values()), str(base.resolve()), home])[:16]
    folder = cache_folder().absolute() / "environments" / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "ready").exists():
            say(f"Building the environment of {requirements}. Later runs reuse it.")
            shutil.rmtree(folder, ignore_errors=True)
            # Without --refresh, uv would reuse the wheel that it built from a local folder before an edit.
            for step in (
                ["venv", "--python", base, folder],
                ["pip", "install", "--refresh", "--python", folder, "-r", requirements.name],
            ):
                command = [find_uv_bin(), "--quiet", *map(str, step)]
                done = subprocess.run(
                    command, cwd=requirements.parent, capture_output=True, text=True, errors="replace"
                )
                if done.returncode:
                    raise AlteronError(
                        f"{requirements}: uv could not install this. Correct the file.\n{done.stderr.strip()}"
                    )
            (folder / "ready").touch()
    return folder / _IN_A_VENV
