"""One run at a time for each output. The locks are the operating system's, so they end with a killed process."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from alteron.errors import AlteronError

_LOCK = ".alteron-lock"
_held: set[tuple[int, Path]] = set()  # each lock file of this process, with the thread that holds it


def lock_folder(folder: Path) -> AbstractContextManager[None]:
    """Return a context manager that keeps other runs out of a folder, and fails at once if one is there.

    A thread may lock the same folder again. A missing folder is made, and removed afterwards if it stayed empty.
    """
    return _lock(folder, folder / _LOCK)


def lock_file(path: Path) -> AbstractContextManager[None]:
    """Return a context manager that keeps other runs from writing a file, and fails at once if one holds it."""
    return _lock(path, path.parent / f".{path.name}{_LOCK}")


@contextmanager
def _lock(output: Path, path: Path) -> Iterator[None]:
    """Hold the lock file at `path`, and remove it afterwards. `output` is what it guards, for the error's message."""
    # The file lies with the output, since two runs need not share a user, a container or a cache folder.
    from filelock import FileLock, Timeout  # slow to import, and an idle pipeline locks nothing

    with _ensure_folder(path.parent):
        path = path.parent.resolve() / path.name
        holder = threading.get_ident(), path
        if holder in _held:
            yield
            return
        with suppress(FileNotFoundError):
            if path.lstat().st_size:  # ours is always empty
                raise AlteronError(f"{path}: Alteron needs this name for its lock. If no run is writing here, move it.")
        lock = FileLock(path, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise AlteronError(
                f"{output}: another Alteron run is writing here. Wait for it to end, or give each run its own output."
            ) from None
        _held.add(holder)
        try:
            yield
        finally:
            _held.remove(holder)
            # Removed while still held: filelock turns away a run that opened it just before. Windows refuses this,
            # and there filelock removes it on release.
            with suppress(OSError):
                path.unlink()
            lock.release()


@contextmanager
def _ensure_folder(folder: Path) -> Iterator[None]:
    """Make a folder and its parents, and afterwards remove those of them that stayed empty."""
    missing = [each.absolute() for each in (folder, *folder.parents) if not os.path.lexists(each)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError) as error:
        raise AlteronError(f"{folder}: a file is in the way of this folder. Move it, or write elsewhere.") from error
    try:
        yield
    finally:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
