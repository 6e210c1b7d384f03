"""A server of the agent on each commit, and the same job given to both at once."""

import json
import select
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from alteron.pr.change.impact import SIDES, Side
from alteron.pr.execute.checkout import Checkout
from alteron.pr.execute.failure import SetupError
from alteron.pr.execute.replies import Outcome

T = TypeVar("T")
Job = Mapping[str, object]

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
        self._side, self._process = side, process

    def ask(self, job: Job) -> bytes:
        """Send a job and return the answer, a line of JSON.

        Fail if the process dies, or is silent long past the job's limit.
        """
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs
        assert answers
        try:
            jobs.write(json.dumps(job).encode() + b"\n")
            jobs.flush()
        except BrokenPipeError:
            with suppress(BrokenPipeError):  # left open, it would raise again later, in place of the error below
                jobs.close()
        seconds = float(str(job.get("seconds", IMPORT_SECONDS))) + _GRACE
        answer = answers.readline() if select.select([answers], [], [], seconds)[0] else b""
        if not answer.endswith(b"\n"):
            raise SetupError(f"The process that runs tests on the {self._side} has died. Check its free memory.")
        return answer

    def preload(self, module: str) -> None:
        """Import a module in the server itself, so that later jobs find it loaded. A failure to import is ignored."""
        self.ask({"do": "import", "module": module})


class WorkerPair:
    """A worker on the base and one on the head."""

    def __init__(self, workers: Mapping[Side, Worker]) -> None:
        self.on = workers

    def run(self, jobs: Sequence[Job]) -> list[tuple[Outcome, Outcome]]:
        """Run the jobs on both commits, and return each job's outcome on the base and on the head."""
        done = on_both(lambda side: [Outcome.model_validate_json(self.on[side].ask(job)) for job in jobs])
        return list(zip(done["base"], done["head"], strict=True))


@contextmanager
def serving(checkouts: Mapping[Side, Checkout], hash_seed: int = 0) -> Iterator[WorkerPair]:
    """Start the agent's server in each commit's sandbox, and yield the two. They end with the block."""
    with ExitStack() as stack:
        workers = {}
        for side, each in checkouts.items():
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            process = each.confined(hash_seed).start(each.command("server"), each.sandbox.home, **pipes)
            workers[side] = Worker(side, stack.enter_context(process))
        yield WorkerPair(workers)
