"""Whether a difference is a regression, is intended, or lies outside what the base promised."""

import re
from collections.abc import Sequence
from functools import cached_property

from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import Intent
from alteron.pr.change.signals import Signal
from alteron.pr.differences import Difference
from alteron.pr.execute.program import PICKLED, Trial
from alteron.pr.execute.replies import Error
from alteron.pr.execute.suite import Suites
from alteron.pr.judge.case import VALUES, Case, Ruling
from alteron.pr.judge.stated import Stated
from alteron.pr.judge.tally import Tally
from alteron.pr.judge.tested import Tested
from alteron.pr.reach import Reach

# What Python raises when a function is given something that it was never meant for.
_MISUSE = {"TypeError", "AttributeError", "NameError", "ImportError", "AssertionError", "RecursionError", "MemoryError"}
_PICKLING = "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"
_UNACCOUNTED = "Neither the head's tests nor its stated intent account for it."


class Rules:
    """The built-in rules for one change, which judge a difference by the head's tests and the stated intent."""

    def __init__(
        self, impact: Impact, intent: Intent, signals: Sequence[Signal], reach: Reach, suites: Suites, tally: Tally
    ) -> None:
        self._impact, self._intent, self._signals, self._reach = impact, intent, signals, reach
        shown = (each for each in tally.differences if each.trial.program.shows_intent)
        self._tested = Tested(impact, suites, reach, shown)
        self._stated = Stated(impact, intent, tally.changed_share)

    def rule(self, difference: Difference) -> Ruling:
        """Return the ruling on a difference: a regression, unless the head's tests or the stated intent account for it.

        It is tolerated if the base failed on the input by accident, or if it is in a pickle of an object that is not
        meant to be stored.
        """
        case, tested, kinds = Case(difference, self._reach, self._impact), self._tested, self._intent.kinds
        if difference.old_error and not self._is_promised(difference.old_error, case):
            reason = "The base did not take this input either, and did not refuse it on purpose."
            return tested.account(case, "fix" in kinds) or Ruling("tolerated", reason)
        if PICKLED in difference.trial.program.mutations and not self._is_pickled(difference.trial):
            return Ruling("tolerated", "Nothing says that objects of this class are meant to be stored.")
        account = tested.withdraws(case) or self._stated.withdraws(case)
        if not (account or (case.signal and case.signal.risk != "default-changed")):
            account = tested.account(case, "fix" in kinds) or self._stated.account(case, bool(tested.near(case)))
        is_open = kinds != ["refactor"] and difference.kind in (*VALUES, "type") and not case.signal
        return account or Ruling("regression", _UNACCOUNTED, is_settled=not is_open)

    def _is_promised(self, error: Error, case: Case) -> bool:
        """Tell whether callers may rely on the base's error: it was raised on purpose, or a signal concerns it."""
        if error.deliberate or (case.signal and case.signal.risk == "kwargs-swallowed"):
            return True
        at_risk = (each for each in self._signals if each.risk == "exceptions-changed" and each.origin in case.entered)
        return any(at_risk) and _MISUSE.isdisjoint(name for _, name in error.types)

    def _is_pickled(self, trial: Trial) -> bool:
        """Tell whether a pickled object matters: it no longer loads, its class has hooks, or the project pickles it."""
        classes = {origin for facet in trial.base.facets.values() for origin in facet.lineage}
        only_loads = trial.program.final.startswith("pickle.loads(")
        has_hooks = any(f"{origin}.{name}" in self._impact.defined["base"] for origin in classes for name in _PICKLING)
        is_stored = any(origin.rpartition(":")[2] in self._beside_pickling for origin in classes)
        return bool(only_loads and trial.head.error) or has_hooks or is_stored

    @cached_property
    def _beside_pickling(self) -> set[str]:
        """The words of the functions that store or load objects."""
        tree = self._impact.trees["base"]
        blocks = (block for path in (*tree.product, *tree.tests) for block in re.split(r"\n\s*def ", tree.text(path)))
        stores = (block for block in blocks if re.search(r"(pickle|joblib)\.(dump|load)", block))
        return {word for block in stores for word in re.findall(r"\w+", block)}
