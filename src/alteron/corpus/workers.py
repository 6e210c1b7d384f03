"""Worker processes for a large corpus.

loky starts fresh interpreters that do not run the caller's script again. So they are safe from a notebook, from a
script without a `__main__` guard, and beside running threads, on every system.
"""

import multiprocessing
import os
import pickle
import shutil
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, Protocol, TypeVar
from uuid import uuid4

from alteron.errors import AlteronError

T = TypeVar("T")
R = TypeVar("R")

_WORTH_A_WORKER = 4  # seconds of work; a worker takes about as long to start
_WORKER_MEMORY = 600 * 2**20  # bytes, with the parser at work on long texts
_ONE_THREAD = {
    f"{library}_THREADS": "1" for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "VECLIB_MAXIMUM")
}


class Map(Protocol):
    """A function like the built-in `map`: it yields the result for each item, in the items' order."""

    def __call__(self, function: Callable[[T], R], items: Iterable[T], /) -> Iterator[R]: ...


def worker_count(seconds: float, tasks: int) -> int:
    """Return how many processes to use for work of this many seconds, split into `tasks`. 1 means no workers.

    It is at most one for each task, for each 4 seconds, for each core, and for each 600 MiB of free memory.
    """
    wanted = min(tasks, int(seconds / _WORTH_A_WORKER))
    if wanted < 2 or multiprocessing.current_process().daemon:  # a daemon may start no process
        return 1
    import psutil
    from joblib import cpu_count

    return int(max(1, min(wanted, cpu_count(), psutil.virtual_memory().available // _WORKER_MEMORY)))


@contextmanager
def workers(count: int, prepare: Callable[[], None] | None) -> Iterator[Map | None]:
    """Yield a `map` that runs on `count` processes, or None if `count` is 1 or the system cannot start any.

    Each process first calls `prepare`. All are killed when the block ends.
    """
    if count == 1:
        yield None
        return
    with TemporaryDirectory(prefix="alteron-", ignore_cleanup_errors=True) as folder:
        if not (executor := _executor(count, folder, prepare)):
            yield None
            return

        def in_order(function: Callable[[T], R], items: Iterable[T], /) -> Iterator[R]:
            waiting: deque[Future[Path]] = deque()
            for item in items:
                waiting.append(executor.submit(_run_to_file, function, item, Path(folder, uuid4().hex)))
                if len(waiting) > 2 * count:  # results must not pile up behind a slow reader
                    yield _read_result(waiting.popleft())
            yield from map(_read_result, waiting)

        try:
            yield in_order
        except BrokenExecutor as error:
            raise AlteronError(
                "A process that was generating pairs died: it was killed, it ran out of memory, or a relation ended "
                "it. Run again. To use fewer processes and less memory, set LOKY_MAX_CPU_COUNT=1."
            ) from error
        finally:
            executor.shutdown(kill_workers=True)


def _executor(count: int, folder: str, prepare: Callable[[], None] | None) -> Any:
    """Return a pool of `count` single-threaded processes, or None if this system cannot have one."""
    from joblib.externals.loky import ProcessPoolExecutor

    try:
        return ProcessPoolExecutor(
            count, initializer=_start_worker, initargs=(os.getpid(), folder, prepare), env=_ONE_THREAD
        )
    except (OSError, NotImplementedError):  # some sandboxes have no semaphores
        return None


def _start_worker(parent: int, folder: str, prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent ends its workers
    Thread(target=_die_with, args=(parent, folder), daemon=True).start()
    if prepare:
        prepare()


def _die_with(pid: int, folder: str) -> None:
    """Wait until the process `pid` has ended, then remove `folder` and end this process."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _run_to_file(function: Callable[[T], object], item: T, path: Path) -> Path:
    """Pickle the function's result to `path`, and return that path.

    A pipe would not do: if a worker is killed halfway through a long message, its reader waits for ever.
    """
    path.write_bytes(pickle.dumps(function(item)))
    return path


def _read_result(future: Future[Path]) -> Any:
    path = future.result()
    result = pickle.loads(path.read_bytes())
    path.unlink()
    return result
