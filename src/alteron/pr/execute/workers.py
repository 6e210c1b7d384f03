"""The agent's servers, and doing the same on both commits at once."""

import json
import select
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from alteron.pr.change.impact import SIDES, Side
from alteron.pr.execute.checkout import Checkout
from alteron.pr.failure import SetupError

T = TypeVar("T")

IMPORT_SECONDS = 60
_GRACE = 30


def on_both(work: Callable[[Side], T]) -> dict[Side, T]:
    """Call `work` for the base and the head at once, in two threads, and return the results by side."""
    pool = ThreadPoolExecutor(len(SIDES))
    try:
        return dict(zip(SIDES, pool.map(work, SIDES), strict=True))
    finally:
        pool.shutdown(wait=False)  # after Ctrl-C, nobody waits for a test to end


class Worker:
    """The agent's server on one commit: a running process that answers jobs."""

    def __init__(self, side: Side, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._has_died = f"The process that runs tests on the {side} has died. Check its free memory."

    def ask(self, job: Mapping[str, object]) -> bytes:
        """Send a job and return the answer, a line of JSON.

        Fail if the process dies, or is silent long past the job's limit.
        """
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs
        assert answers
        if jobs.closed:
            raise SetupError(self._has_died)
        with suppress(BrokenPipeError):
            jobs.write(json.dumps(job).encode() + b"\n")
            jobs.flush()
        seconds = float(str(job.get("seconds", IMPORT_SECONDS))) + _GRACE
        answer = answers.readline() if select.select([answers], [], [], seconds)[0] else b""
        if not answer.endswith(b"\n"):
            with suppress(BrokenPipeError):  # left open, it would raise again later, or answer the next job late
                jobs.close()
            raise SetupError(self._has_died)
        return answer

    def preload(self, modules: Sequence[str]) -> None:
        """Import modules in the server itself, so that later jobs find them loaded. A failure to import is ignored."""
        self.ask({"do": "import", "modules": modules})


@contextmanager
def serving(
    checkouts: Mapping[Side, Checkout], hash_seed: int, module: str, arguments: Sequence[str] = ()
) -> Iterator[dict[Side, Worker]]:
    """Start one of the agent's servers in each commit's sandbox, and yield the two. They end with the block."""
    with ExitStack() as stack:
        workers = {}
        for side, each in checkouts.items():
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            process = each.confined(hash_seed).start([*each.command(module), *arguments], each.root, **pipes)
            workers[side] = Worker(side, stack.enter_context(process))
        yield workers
