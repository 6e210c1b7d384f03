"""SHA-256 of values, files and folders. No hash depends on where a file lies or when it was written."""

import hashlib
import json
import os
from pathlib import Path


def hash_value(value: object) -> str:
    """Hash anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_path(path: Path) -> str:
    """Hash a file, or a folder's files with their relative names. Bytecode and hidden files do not count."""
    if not path.is_dir():
        return hash_file(path)
    files = {}
    for parent, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if name != "__pycache__" and not name.startswith(".")]
        for file in (Path(parent, name) for name in names if not name.startswith(".")):
            if file.is_file():
                files[file.relative_to(path).as_posix()] = hash_file(file)
    return hash_value(files)
