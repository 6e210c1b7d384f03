"""SHA-256 of values, files and folders. No hash depends on where a file lies or when it was written."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from time import time

from alteron.storage.cache_folder import cache_folder

_LARGE = 2**23  # bytes
_TICK = 2  # seconds; no file system keeps time more coarsely


def hash_value(value: object) -> str:
    """Return the hexadecimal SHA-256 of anything that JSON can hold. The order of a dict's keys does not count."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def hash_file(path: Path) -> str:
    """Return the hexadecimal SHA-256 of a file's content.

    On POSIX, the hash of a file of 8 MiB or more is cached, and trusted until its inode, size, mtime or ctime changes.
    """
    before = path.stat()
    # Only on POSIX is ctime the time of the last change, which no program can set. Within one tick it shows none.
    if before.st_size < _LARGE or os.name != "posix" or time() < before.st_ctime + _TICK:
        return _hash_content(path)
    stored = cache_folder() / "hashes" / hash_value(str(path.resolve()))
    with suppress(OSError, ValueError):
        identity, content = json.loads(stored.read_bytes())
        if identity == _identity(before):
            return str(content)
    content = _hash_content(path)
    with suppress(OSError):
        stored.parent.mkdir(parents=True, exist_ok=True)
        stored.write_text(json.dumps([_identity(before), content]))
    return content


def _hash_content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _identity(status: os.stat_result) -> list[int]:
    return [status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def is_hidden(name: str) -> bool:
    """Tell whether a name starts with a dot or is __pycache__, so that a folder's hash leaves it out."""
    return name.startswith(".") or name == "__pycache__"


def hash_path(path: Path) -> str:
    """Return the hash of a file, or of a folder's files and their relative names, without bytecode and hidden files."""
    return hash_value(hash_folder_files(path)) if path.is_dir() else hash_file(path)


def hash_folder_files(path: Path) -> dict[str, str]:
    """Return the hash of each file under a folder, by its relative name. Links are followed; hidden names are not."""
    files = {}
    for parent, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if not is_hidden(name)]
        for file in (Path(parent, name) for name in names if not is_hidden(name)):
            if file.is_file():
                files[file.relative_to(path).as_posix()] = hash_file(file)
    return files
