"""Whether a difference blocks, is for a person to review, is intended, or lies outside what the base promised."""

import re
from collections.abc import Sequence
from functools import cached_property

from alteron.errors import listing
from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import TRAILER, Intent
from alteron.pr.change.signals import Signal
from alteron.pr.differences import OutcomeDifference
from alteron.pr.execute.program import PICKLED, ProgramTrial
from alteron.pr.execute.reach import LineReach
from alteron.pr.execute.replies import RaisedError
from alteron.pr.execute.suite import Suites
from alteron.pr.judge.case import VALUES, DifferenceCase, Ruling, terms_in
from alteron.pr.judge.doubts import Doubts
from alteron.pr.judge.head_test_rules import HeadTestRules
from alteron.pr.judge.tally import TrialTally
from alteron.pr.judge.untested_edits import UntestedEdits
from alteron.pr.judge.withdrawals import rule_on_withdrawal

# What Python raises when a function is given something that it was never meant for.
_MISUSE = {"TypeError", "AttributeError", "NameError", "ImportError", "AssertionError", "RecursionError", "MemoryError"}
_PICKLING = "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"


class Rules:
    """The built-in rules for one change, which go by what a user would see and what the author shows."""

    def __init__(
        self,
        impact: Impact,
        intent: Intent,
        signals: Sequence[Signal],
        reach: LineReach,
        suites: Suites,
        tally: TrialTally,
        untested_edits: UntestedEdits,
    ) -> None:
        self._untested_edits = untested_edits
        self._impact, self._intent, self._signals, self._reach, self._tally = impact, intent, signals, reach, tally
        shown = (each for each in tally.differences if each.trial.program.shows_intent)
        self._tests = HeadTestRules(impact, suites, reach, shown)
        self._doubts = Doubts(impact, intent, reach, tally, self._tests)

    def rule(self, difference: OutcomeDifference) -> Ruling:
        """Return the ruling on a difference: that of the first rule that has one, or else that it is a regression."""
        case = DifferenceCase(difference, self._tally.place(difference)[0], self._reach, self._impact)
        rules = (
            self._unpromised,
            self._declared,
            self._untested,
            self._shown,
            self._withdrawn,
            self._stated,
            self._in_doubt,
        )
        for rule in rules:
            if ruling := rule(case):
                return ruling
        if case.is_a_crash:
            return Ruling("regression", "This input worked on the base, and the head does not refuse it on purpose.")
        is_open = self._intent.kinds != ["refactor"] and difference.kind in (*VALUES, "type") and not case.signal
        return Ruling("regression", "No test or sentence of the change accounts for it.", is_settled=not is_open)

    def _unpromised(self, case: DifferenceCase) -> Ruling | None:
        """Tolerate it if the base failed on the input by accident, or if it is in a pickle that nobody is to store."""
        difference = case.difference
        if difference.old_error and not self._is_promised(difference.old_error, case):
            reason = "The base did not take this input either, and did not refuse it on purpose."
            return self._tests.account(case) or Ruling("tolerated", reason)
        if PICKLED in difference.trial.program.mutations and not self._is_pickled(difference.trial):
            return Ruling("tolerated", "Nothing says that objects of this class are meant to be stored.")
        return None

    def _declared(self, case: DifferenceCase) -> Ruling | None:
        """Accept what a `Behaviour-change:` line declares. A crash has to be declared as one."""
        path, _, name = case.origin.partition("::")
        called = re.findall(r"(\w+)\(", case.difference.trial.program.final)
        names = [name, path, *(each.latest.qualname for each in case.ran), *called, *case.withdrawn]
        for each in self._intent.declarations:
            fits = case.difference.kind in each.kinds if each.kinds else not case.is_a_crash
            if fits and any(map(each.covers, filter(None, names))):
                return Ruling("intended", f"Declared by `{TRAILER}: {each.pattern}`.")
        return None

    def _shown(self, case: DifferenceCase) -> Ruling | None:
        """Accept what the head's tests show. They cannot show that callers of an old signature are not hurt."""
        return None if case.signal and case.signal.risk != "default-changed" else self._tests.account(case)

    def _withdrawn(self, case: DifferenceCase) -> Ruling | None:
        return rule_on_withdrawal(case, self._impact, self._intent)

    def _stated(self, case: DifferenceCase) -> Ruling | None:
        """Accept what a sentence says that a function now does, unless the head's tests show what that is."""
        if case.signal or case.difference.kind in ("protocol", "lost") or case.is_a_crash:
            return None
        said = self._intent.find(case.names, "change")
        if said and not (case.lines and self._tests.near(case)):
            return Ruling("intended", f"Stated in {said.source}: {said.text}", is_settled=False)
        return None

    def _in_doubt(self, case: DifferenceCase) -> Ruling | None:
        """Keep for review what no user may meet, and what the change may well mean without showing it."""
        reason = self._doubts.why_unseen(case) or self._doubts.why_perhaps_meant(case)
        return Ruling("review", reason) if reason else None

    def _untested(self, case: DifferenceCase) -> Ruling | None:
        """Rule on a new result that comes from edits which the head's tests do not check, beside others."""
        is_a_value = case.difference.kind in (*VALUES, "type") and not case.signal
        if not (is_a_value and (edits := self._untested_edits.behind(case))):
            return None
        lines = listing(dict.fromkeys(str(each.line) for each in edits))
        reason = f"It comes from the edit at line {lines}, and the head's tests pass without that."
        old, new = (terms_in(node for each in edits for node in getattr(each, side)) for side in ("old", "new"))
        is_named = self._intent.find(
            (term for term in old ^ new if len(term) > 3), "fix", "feature", "change", "unknown"
        )
        is_doubtful = (
            self._doubts.why_unseen(case)
            or is_named
            or case.difference.only_adds
            or case.difference.is_equal_all_the_same
            or self._doubts.is_spelt_out(case, False)
        )
        return Ruling("review" if is_doubtful else "regression", reason, is_settled=False)

    def _is_promised(self, error: RaisedError, case: DifferenceCase) -> bool:
        """Tell whether callers may rely on the base's error: it was raised on purpose, or a signal concerns it."""
        if error.deliberate or (case.signal and case.signal.risk == "kwargs-swallowed"):
            return True
        at_risk = (each for each in self._signals if each.risk == "exceptions-changed" and each.origin in case.entered)
        return any(at_risk) and _MISUSE.isdisjoint(name for _, name in error.types)

    def _is_pickled(self, trial: ProgramTrial) -> bool:
        """Tell whether a pickled object matters: its class has hooks, or the project pickles it."""
        classes = {origin for facet in trial.base.facets.values() for origin in facet.lineage}
        has_hooks = any(self._impact.definition("base", f"{origin}.{name}") for origin in classes for name in _PICKLING)
        return has_hooks or any(origin.rpartition(":")[2] in self._beside_pickling for origin in classes)

    @cached_property
    def _beside_pickling(self) -> set[str]:
        """The words of the product's functions that store or load objects."""
        tree = self._impact.trees["base"]
        blocks = (block for path in tree.product for block in re.split(r"\n\s*def ", tree.text(path)))
        stores = (block for block in blocks if re.search(r"(pickle|joblib)\.(dump|load)", block))
        return {word for block in stores for word in re.findall(r"\w+", block)}
