"""Whether a difference is a regression, is intended, or lies outside what the base promised."""

import re
from collections.abc import Sequence
from functools import cached_property

from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import Intent
from alteron.pr.change.signals import Signal
from alteron.pr.differences import OutcomeDifference
from alteron.pr.execute.program import PICKLED, ProgramTrial
from alteron.pr.execute.replies import RaisedError
from alteron.pr.execute.suite import Suites
from alteron.pr.judge.case import VALUES, DifferenceCase, Ruling
from alteron.pr.judge.head_test_rules import HeadTestRules
from alteron.pr.judge.intent_rules import IntentRules
from alteron.pr.judge.tally import TrialTally
from alteron.pr.reach import LineReach

# What Python raises when a function is given something that it was never meant for.
_MISUSE = {"TypeError", "AttributeError", "NameError", "ImportError", "AssertionError", "RecursionError", "MemoryError"}
_PICKLING = "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"
_UNACCOUNTED = "Neither the head's tests nor its stated intent account for it."


class Rules:
    """The built-in rules for one change, which judge a difference by the head's tests and the stated intent."""

    def __init__(
        self,
        impact: Impact,
        intent: Intent,
        signals: Sequence[Signal],
        reach: LineReach,
        suites: Suites,
        tally: TrialTally,
    ) -> None:
        self._impact, self._intent, self._signals, self._reach = impact, intent, signals, reach
        shown = (each for each in tally.differences if each.trial.program.shows_intent)
        self._test_rules = HeadTestRules(impact, suites, reach, shown)
        self._intent_rules = IntentRules(impact, intent, tally.changed_share)

    def rule(self, difference: OutcomeDifference) -> Ruling:
        """Return the ruling on a difference: a regression, unless the head's tests or the stated intent account for it.

        It is tolerated if the base failed on the input by accident, or if it is in a pickle of an object that is not
        meant to be stored.
        """
        case, kinds = DifferenceCase(difference, self._reach, self._impact), self._intent.kinds
        by_tests, by_intent = self._test_rules, self._intent_rules
        if difference.old_error and not self._is_promised(difference.old_error, case):
            reason = "The base did not take this input either, and did not refuse it on purpose."
            return by_tests.account(case, "fix" in kinds) or Ruling("tolerated", reason)
        if PICKLED in difference.trial.program.mutations and not self._is_pickled(difference.trial):
            return Ruling("tolerated", "Nothing says that objects of this class are meant to be stored.")
        account = by_tests.withdraws(case) or by_intent.withdraws(case)
        if not (account or (case.signal and case.signal.risk != "default-changed")):
            account = by_tests.account(case, "fix" in kinds) or by_intent.account(case, bool(by_tests.near(case)))
        is_open = kinds != ["refactor"] and difference.kind in (*VALUES, "type") and not case.signal
        return account or Ruling("regression", _UNACCOUNTED, is_settled=not is_open)

    def _is_promised(self, error: RaisedError, case: DifferenceCase) -> bool:
        """Tell whether callers may rely on the base's error: it was raised on purpose, or a signal concerns it."""
        if error.deliberate or (case.signal and case.signal.risk == "kwargs-swallowed"):
            return True
        at_risk = (each for each in self._signals if each.risk == "exceptions-changed" and each.origin in case.entered)
        return any(at_risk) and _MISUSE.isdisjoint(name for _, name in error.types)

    def _is_pickled(self, trial: ProgramTrial) -> bool:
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
