"""Replacing a folder's files with a new set, in such a way that a run can be killed at any point."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from alteron.storage.folders import Document, write_json
from alteron.storage.locks import lock_folder
from alteron.storage.ownership import remove_own, require_free, unchanged_files

_SCRATCH = ".alteron-staging-"
_ANY_SCRATCH = _SCRATCH + "[0-9a-f]" * 32
# Within a scratch folder: the new files, and their hashes, which are written before the first file moves.
_NEW, _MOVING = "new", "moving.json"


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Lock a folder for this run, and take back what a killed run left half done there."""
    with lock_folder(folder):
        for scratch in folder.glob(_ANY_SCRATCH):
            _discard(scratch)
        yield


@contextmanager
def staging(folder: Path, kind: type[Document]) -> Iterator[Path]:
    """Yield an empty folder whose files then replace those of the earlier run in `folder`. Other files are kept.

    The caller writes a document of this kind, with the hashes of the rest. It moves last, so it is never there alone.
    """
    with claim(folder):
        scratch = folder / f"{_SCRATCH}{uuid4().hex}"
        new = scratch / _NEW
        new.mkdir(parents=True)
        try:
            yield new
            hashes = kind.parse(new).files
            require_free(folder, kind, hashes)
            remove_own(folder, kind)
            write_json(scratch / _MOVING, hashes)
            for name in *hashes, kind.file_name:
                (folder / name).parent.mkdir(exist_ok=True)
                (new / name).replace(folder / name)
        finally:
            _discard(scratch)


def _discard(scratch: Path) -> None:
    """Remove a scratch folder. If only some of its files had moved out, remove those too, as no document has them."""
    moving: dict[str, str] = {}
    with suppress(FileNotFoundError, ValueError):  # no file had moved yet
        moving = json.loads((scratch / _MOVING).read_bytes())
    if any(path.is_file() for path in (scratch / _NEW).rglob("*")):
        for name in unchanged_files(scratch.parent, moving):
            (scratch.parent / name).unlink()
    shutil.rmtree(scratch, ignore_errors=True)
