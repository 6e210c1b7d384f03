"""Running a difference again, until chance is no explanation, and then running its reproducer."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Literal

from alteron.pr.agent.running import STREAMS
from alteron.pr.change.impact import Side
from alteron.pr.differences import OutcomeDifference, differences, is_slower, slowdown
from alteron.pr.execute.checkout import Checkout
from alteron.pr.execute.program import ProgramTrial
from alteron.pr.execute.replies import Outcome
from alteron.pr.execute.suite import OPTIONS
from alteron.pr.execute.workers import IMPORT_SECONDS, WorkerPair, on_both, serving
from alteron.pr.judge.reproducer import HANG_SECONDS

_HASH_SEEDS, _RUNS = (1, 2, 3), 4


class Confirmer:
    """Fresh processes on both commits, started at first use, that check a difference and its reproducer."""

    def __init__(self, checkouts: Mapping[Side, Checkout], modules: Sequence[str], stack: ExitStack) -> None:
        self._checkouts, self._modules, self._stack = checkouts, modules, stack

    @cached_property
    def _fresh(self) -> list[WorkerPair]:
        """Other processes, whose sets have other orders and whose generators have other seeds."""
        started = [self._stack.enter_context(serving(self._checkouts, seed)) for seed in _HASH_SEEDS]

        def load(side: Side) -> None:
            for workers in started:
                for module in self._modules:
                    workers.on[side].preload(module)

        on_both(load)
        return started

    @cached_property
    def _with_pytest(self) -> WorkerPair:
        """Workers that have imported pytest and nothing of the project's, as a new run of a reproducer has."""
        workers = self._stack.enter_context(serving(self._checkouts, max(_HASH_SEEDS) + 1))
        on_both(lambda side: workers.on[side].preload("pytest"))
        return workers

    def rerun(self, difference: OutcomeDifference) -> OutcomeDifference | Literal["flaky", "none"]:
        """Run a difference's test again in fresh processes, and return the difference if it shows every time.

        Return "flaky" if it does not, and "none" if it was never real: a slow moment, or two values that are equal
        after all. A hang or a slowdown is returned as it was measured again.
        """
        program = difference.trial.program
        if difference.kind == "hang":
            base, head = self._fresh[0].run([program.job(HANG_SECONDS / 2)])[0]
            if head.hung and base.seconds >= 0.5:  # the base is slow too
                return "none"
            return next(iter(differences(ProgramTrial(program, base, head))), "none")
        if difference.kind == "slow":
            runs = [workers.run([program.job(HANG_SECONDS, only="None")])[0] for workers in self._fresh]
            base = max((base for base, _ in runs), key=lambda outcome: outcome.seconds)
            head = min((head for _, head in runs), key=lambda outcome: outcome.seconds)
            if not (base.succeeded and head.succeeded and is_slower(base.seconds, head.seconds)):
                return "none"
            base = base.model_copy(update={"arcs": difference.trial.base.arcs})
            head = head.model_copy(update={"arcs": difference.trial.head.arcs})
            return slowdown(ProgramTrial(program, base, head))
        only = difference.expression if difference.expression in STREAMS else difference.claim or difference.expression
        job = program.job(HANG_SECONDS, only=only or ("" if difference.kind == "crash" else "None"))
        for workers in self._fresh:
            runs = workers.run([job] * _RUNS)
            held = {tuple(_is_as_on_base(difference, only, outcome) for outcome in both) for both in runs}
            if held != {(True, False)}:
                return "none" if held == {(True, True)} and not difference.is_certain else "flaky"
        return difference

    def verify(self, reproducer: str) -> bool:
        """Tell whether pytest passes a reproducer on the base, and fails it on the head."""
        options = *OPTIONS, "--tb=no"
        job = {"do": "pytest", "text": reproducer, "options": options, "seconds": IMPORT_SECONDS + HANG_SECONDS}
        workers = self._with_pytest  # not in a thread of `on_both`: bubblewrap ends with the thread that started it
        ended = on_both(lambda side: json.loads(workers.on[side].ask(job)).get("status"))
        return ended["base"] == 0 and ended["head"] in (1, 2)


def _is_as_on_base(difference: OutcomeDifference, only: str, outcome: Outcome) -> bool:
    """Tell whether a rerun, which looked at the expression `only`, gave what the base first gave."""
    facet = outcome.facets.get(only)
    if outcome.hung or outcome.ended:
        return False
    if difference.claim:
        return facet is not None and facet.literal == (difference.before if only in STREAMS else "True")
    error, old = outcome.error or (facet.error if facet else None), difference.old_error
    if not (error and old):
        return error is old
    return old.name in (name for _, name in error.types) and (not old.shape or old.shape == error.shape)
