"""Running generated tests on both commits: alone, or in the place of one of the project's own."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from time import monotonic

from alteron.pr.agent.tracing import PATIENCE, work_of
from alteron.pr.budget import Budget
from alteron.pr.change.impact import SIDES, Side
from alteron.pr.execute.checkout import Checkout
from alteron.pr.execute.program import Host, Job, Program, ProgramTrial
from alteron.pr.execute.replies import Outcome
from alteron.pr.execute.workers import IMPORT_SECONDS, Worker, on_both, serving
from alteron.pr.failure import SetupError

Workers = Mapping[Side, Worker]

_MOST_FILES = 12  # that one pair of servers collects
_COSTLY, _MOST_WARMED = 50_000, 3  # calls; tests
_ACTS = re.compile(r"stack\.|(?m:^(class |@|\w+[.[].* = ))")
_A_HOST = 0.03  # seconds of work to set up and tear down a host


class Runner:
    """The agent's servers on both commits, under one hash seed. Each starts at first use, and ends with `stack`."""

    def __init__(
        self, checkouts: Mapping[Side, Checkout], stack: ExitStack, hash_seed: int = 0, modules: Sequence[str] = ()
    ) -> None:
        """`modules` are imported once, ahead of all tests."""
        self._checkouts, self._stack, self._hash_seed, self._modules = checkouts, stack, hash_seed, modules
        self._hosting: dict[tuple[Side, str], Workers] = {}
        self._expected: list[Host] = []
        self._n_warmed = 0

    @cached_property
    def workers(self) -> Workers:
        """The servers of tests that stand alone."""
        workers = self._stack.enter_context(serving(self._checkouts, self._hash_seed, "server"))
        on_both(lambda side: workers[side].preload(self._modules))
        return workers

    def warm_up(self, trial: ProgramTrial) -> None:
        """Run a costly test in the servers themselves, so that the caches which it fills are full in every later fork.

        Only a few of the project's own calls that ended well, and seem to leave nothing else behind, are run so.
        """
        program = trial.program
        is_safe = trial.base.succeeded and trial.head.succeeded and not (program.host or _ACTS.search(program.code))
        is_the_projects = not program.mutations and re.search(r"::|^the doctest", program.source)
        if is_safe and is_the_projects and trial.base.calls > _COSTLY and self._n_warmed < _MOST_WARMED:
            self._n_warmed += 1
            on_both(lambda side: self.workers[side].ask({"do": "warm", "code": program.code}))

    def expect(self, hosts: Collection[Host]) -> None:
        """Say which hosts are likely to be needed, so that one pair of servers can collect several of their files."""
        self._expected = list(hosts)

    def _hosts(self, host: Host) -> Workers:
        """Return the servers that have collected a host's file."""
        if (host.side, host.file) not in self._hosting:
            others = (each.file for each in self._expected if each.side == host.side)
            files = [path for path in dict.fromkeys([host.file, *others]) if (host.side, path) not in self._hosting]
            checkouts = on_both(lambda side: self._checkouts[side].with_tests_of(host.side))
            workers = self._stack.enter_context(serving(checkouts, self._hash_seed, "hosting", files[:_MOST_FILES]))
            self._hosting |= {(host.side, path): workers for path in files[:_MOST_FILES]}
            on_both(lambda side: _hosted(workers[side], host, []))  # collecting is no part of the first test's time
        return self._hosting[host.side, host.file]

    def run(self, jobs: Sequence[tuple[Program, Job]], budget: Budget | None = None) -> list[ProgramTrial]:
        """Run each program's job on both commits, spend the work that it took, and return the trials in order."""
        places: dict[Host | None, list[int]] = defaultdict(list)
        for at, (program, _) in enumerate(jobs):
            places[program.host].append(at)
        trials: dict[int, ProgramTrial] = {}
        for host, group in places.items():
            done, work = self._run_group(host, [jobs[at][1] for at in group])
            trials |= {at: ProgramTrial(jobs[at][0], *both) for at, *both in zip(group, *done, strict=True)}
            if budget:
                budget.spend(work)
        return [trials[at] for at in range(len(jobs))]

    def _run_group(self, host: Host | None, jobs: list[Job]) -> tuple[list[list[Outcome]], float]:
        """Return the outcomes of some jobs with one host, on the base and on the head, and the work that they took."""
        workers = self._hosts(host) if host else self.workers

        def run(side: Side) -> tuple[list[Outcome], float]:
            with self._checkouts[side].turn:
                started = monotonic()
                if host:
                    outcomes = _hosted(workers[side], host, jobs)
                else:
                    outcomes = [Outcome.model_validate_json(workers[side].ask(job)) for job in jobs]
                counted = sum(work_of(each.calls, 0) for each in outcomes) + _A_HOST * bool(host)
                return outcomes, max(counted, (monotonic() - started) / PATIENCE)

        done = on_both(run)
        return [done[side][0] for side in SIDES], max(work for _, work in done.values())


def _hosted(worker: Worker, host: Host, jobs: list[Job]) -> list[Outcome]:
    """Return the outcomes of jobs that run in a host's place. Where pytest cannot get that far, none was run."""
    seconds = IMPORT_SECONDS + sum(float(str(job["seconds"])) for job in jobs)
    outcomes = None
    with suppress(SetupError):
        asked = {"host": host.test if jobs else "", "jobs": jobs, "seconds": seconds}
        outcomes = json.loads(worker.ask(asked)).get("outcomes")
    return list(map(Outcome.model_validate, outcomes or [{"was_run": False}] * len(jobs)))
