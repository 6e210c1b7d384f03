"""What the head's own tests account for. To delete or skip a test accounts for no new result."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from alteron.pr.change.impact import SIDES, Impact
from alteron.pr.differences import DifferenceKind, OutcomeDifference
from alteron.pr.execute.program import arcs_of
from alteron.pr.execute.replies import RaisedError
from alteron.pr.execute.suite import Suites, function_of
from alteron.pr.judge.case import VALUES, DifferenceCase, Ruling
from alteron.pr.reach import Line, LineReach


@dataclass(frozen=True)
class Witness:
    """A test that the head added or changed, and that fails on the base."""

    name: str
    kinds: tuple[DifferenceKind, ...]
    lines: frozenset[Line]
    message: str
    difference: OutcomeDifference | None = None


class HeadTestRules:
    """The rules by which the tests that the head added or changed show that a difference is intended."""

    def __init__(self, impact: Impact, suites: Suites, reach: LineReach, shown: Iterable[OutcomeDifference]) -> None:
        """`shown` are the differences in the calls that such tests, and changed doctests, make."""
        self._reach, self._witnesses = reach, list[Witness]()
        for old, new in suites.witnesses:
            lines = reach.lines({"base": old.arcs, "head": new.arcs})
            self._witnesses.append(Witness(function_of(new.id), _kinds(old.message), lines, old.message))
        asserting = {each.name for each in self._witnesses if each.kinds == VALUES}
        for each in shown:
            name = function_of(each.trial.program.source)
            # A test vouches for a value only if it failed on one, and only for the attributes that it reads.
            read = set(re.findall(r"\.(?!islice\b)([a-z]\w*)", each.expression))
            is_checked = name not in suites.uses or (name in asserting and read <= suites.uses[name])
            if each.kind != "protocol" and (is_checked or each.old_error or each.new_error):
                self._witnesses.append(Witness(name, (each.kind,), reach.lines(arcs_of(each.trial)), each.after, each))
        old_words, new_words = (impact.trees[side].words_of_tests for side in SIDES)
        self._retired_words = old_words - new_words

    def near(self, case: DifferenceCase) -> list[Witness]:
        """Return the witnesses that ran a changed line in one of the case's functions.

        For a case that ran no changed function, return those that ran no changed line.
        """
        if not case.functions:
            return [each for each in self._witnesses if not each.lines]
        return [each for each in self._witnesses if self._reach.functions(each.lines) & case.functions]

    def withdraws(self, case: DifferenceCase) -> Ruling | None:
        """Return an "intended" ruling if a name that the case has lost is gone from the tests too, or else None."""
        gone = next((name for name in case.withdrawn if name in self._retired_words), None)
        return Ruling("intended", f"The head has taken {gone} out of its tests too.") if gone else None

    def account(self, case: DifferenceCase, is_a_fix: bool) -> Ruling | None:
        """Return an "intended" ruling if a witness shows the same kind of change in the same function, or else None.

        For a new value, the witnesses must also have run all the head's changed lines that the case did, unless
        `is_a_fix`.
        """
        difference, error, near = case.difference, case.difference.new_error, self.near(case)
        same = [each for each in near if difference.kind in each.kinds or {difference.kind, *each.kinds} <= set(VALUES)]
        if difference.kind in VALUES:
            # A fix may take paths that its tests leave out. Anything else answers for the lines that they run.
            left_out = {line for line in case.lines if line[0] == "head"}.difference(*(each.lines for each in near))
            fitting = same if is_a_fix or not left_out else []
        elif difference.kind == "type":
            fitting = [each for each in same if each.difference and each.difference.types == difference.types]
        elif error and difference.kind in ("failure", "exception"):
            fitting = [each for each in near if case.raised_at & each.lines]
            fitting += [each for each in same if _raises_alike(each, error, difference.kind)]
        else:
            fitting = same if difference.kind == "accepted" else []
        return Ruling("intended", f"The head's change to {fitting[0].name} shows it.") if fitting else None


def _kinds(message: str) -> tuple[DifferenceKind, ...]:
    """Return the kinds of difference that a test's message of failure on the base points to."""
    if re.search(r"DID NOT RAISE|\w not raised", message):
        return ("failure",)
    return VALUES if message.startswith(("assert", "AssertionError")) else ("accepted", "exception")


def _raises_alike(witness: Witness, error: RaisedError, kind: DifferenceKind) -> bool:
    """Tell whether a witness shows the head raising the same exception, and at the same place if that is known."""
    if witness.difference and (theirs := witness.difference.new_error):
        return theirs.name == error.name and theirs.places[-1:] == error.places[-1:]
    return kind == "exception" and error.name in witness.message
