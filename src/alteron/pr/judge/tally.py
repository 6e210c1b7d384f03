"""What the generated tests have shown, each put down to a function and to an entry of its oracle."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from alteron.pr.change.impact import Impact
from alteron.pr.differences import DifferenceKind, OutcomeDifference, differences
from alteron.pr.execute.program import PICKLED, Program, ProgramTrial, arcs_of, is_sound
from alteron.pr.execute.reach import LineReach
from alteron.pr.execute.replies import RaisedError
from alteron.pr.oracles import Aspect, OracleEntry, Oracles

_FEW = 3
_ALIKE = 12  # differences kept, of those that the rules cannot tell apart
_ASPECTS: dict[DifferenceKind, Aspect] = {
    "exception": "errors",
    "accepted": "errors",
    "protocol": "objects",
    "lost": "objects",
    "slow": "time",
    "hang": "time",
}


class TrialTally:
    """The running record of the generated tests: how many ran, what they covered, and their differences."""

    def __init__(self, impact: Impact, reach: LineReach, oracles: Oracles) -> None:
        self._impact, self._reach, self._oracles = impact, reach, oracles
        self.n_run = 0
        self.covering: list[tuple[Program, str]] = []
        """Each test that reached the change, with the entry that it covers."""
        self._alike: dict[Hashable, list[OutcomeDifference]] = defaultdict(list)
        self._calls, self._changed = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
        """By function, and whether only ordinary calls are counted."""
        self._still_works: set[str] = set()

    @property
    def differences(self) -> Iterator[OutcomeDifference]:
        """The differences kept so far: the plainest twelve of each group that the rules cannot tell apart."""
        return (each for group in self._alike.values() for each in group)

    def changed_share(self, origin: str) -> float:
        """Return the share of the calls of a changed function that differ: of the ordinary ones, if there are a few.

        Mutations are steered to where the commits part, and so are the head's own new tests.
        """
        key = origin, self._calls[origin, True] >= _FEW
        return self._changed[key] / max(1, self._calls[key])

    def always_fails(self, origin: str) -> bool:
        """Tell whether no call of a changed function that worked on the base still works."""
        return self._calls[origin, False] > 0 and origin not in self._still_works

    def has_ordinary_calls(self, origin: str) -> bool:
        """Tell whether a function has worked on the base for an input from a test, a doctest or its hints."""
        return self._calls[origin, True] > 0

    def add(self, trial: ProgramTrial) -> None:
        """Count a test that has run, mark the lines and oracle entries that it covered, and keep its differences.

        It covers nothing if the base failed on it by accident and the head did not succeed.
        """
        self.n_run += 1
        arcs, found, program = arcs_of(trial), differences(trial), trial.program
        lines = self._reach.lines(arcs)
        if is_sound(trial) or trial.head.succeeded:
            self._reach.add(arcs)
            if trial.base.succeeded:
                is_ordinary = not (program.mutations or program.shows_intent or program.is_guess)
                keys = [(origin, only) for origin in self._reach.entered(arcs) for only in {False, is_ordinary}]
                self._calls.update(keys)
                self._still_works.update(origin for origin, _ in keys if trial.head.succeeded)
                self._changed.update(keys if any(each.is_certain and each.kind != "slow" for each in found) else [])
            if lines or program.signal or program.about:
                self._cover(trial)
        for each in found:
            where = re.sub(r"\d+", "", each.expression[-20:])
            errors = _error_key(each.old_error), _error_key(each.new_error)
            marks = (
                program.signal,
                program.shows_intent,
                program.is_guess,
                program.is_retyped,
                program.is_a_whole_test,
                each.only_adds,
                each.is_equal_all_the_same,
                each.is_certain,
                PICKLED in program.mutations,
            )
            group = self._alike[each.kind, each.subject, where, lines, errors, marks]
            group.append(each)
            group.sort(key=plainness)
            del group[_ALIKE:]

    def _cover(self, trial: ProgramTrial) -> None:
        """Record a test as covering the change, and count it once for each oracle entry that it bears on."""
        main = self._entry(trial, self._origin(trial), None)
        self.covering.append((trial.program, main.id))
        entries = {main.id: main}
        for origin in self._reach.functions(self._reach.lines(arcs_of(trial))):
            for each in self._entry(trial, origin, None), self._oracles[origin].add("time"):
                entries[each.id] = each
        for each in entries.values():
            each.tests += 1

    def place(self, difference: OutcomeDifference) -> tuple[str, OracleEntry]:
        """Return the origin of the function or class most likely at fault, and the oracle entry that is broken."""
        origin = self._origin(difference.trial, difference)
        return origin, self._entry(difference.trial, origin, difference.kind)

    def _origin(self, trial: ProgramTrial, difference: OutcomeDifference | None = None) -> str:
        """Return what a test or its difference is put down to.

        In order: what it was aimed at, the changed function that raised, a changed class of its objects, a changed
        function that it ran, or a changed file.
        """
        if trial.program.signal:
            return trial.program.signal.origin
        if trial.program.about:
            return trial.program.about
        places = difference.new_error.places if difference and difference.new_error else []
        for place in reversed(places):
            if origins := self._reach.functions([("head", *place)]):
                return min(origins)
        ran = self._reach.functions(self._reach.lines(arcs_of(trial))) or self._reach.entered(arcs_of(trial))
        if difference and (difference.kind in ("protocol", "lost") or not ran):
            holders = [facet for name, facet in trial.base.facets.items() if name in difference.expression]
            if changed := [each for facet in holders for each in facet.lineage if each in self._impact.classes]:
                return changed[-1]
        called = [each for each in ran if f"{self._impact.functions[each].latest.name}(" in trial.program.final]
        if ran:
            return max(sorted(called or ran), key=lambda origin: self._oracles[origin].score)
        files = (file for file, _ in reversed(places) if file in self._impact.modules)
        return f"{next(files, self._impact.first_file)}::"

    def _entry(self, trial: ProgramTrial, origin: str, kind: DifferenceKind | None) -> OracleEntry:
        """Return the entry of `origin`'s oracle that a test covers, or that a difference of this kind goes against."""
        program, oracle = trial.program, self._oracles[origin]
        if program.signal:
            return self._oracles.of_signal(program.signal)
        if program.entry.startswith(f"{origin}#") and (named := self._oracles.entry(program.entry)):
            return named
        if origin.endswith("::"):
            return oracle.add("import")
        if kind in _ASPECTS or trial.base.error:
            return oracle.add(_ASPECTS.get(kind or "exception", "errors"))
        return oracle.add("inputs" if program.mutations or program.source == "type hints" else "tests")


def _error_key(error: RaisedError | None) -> Hashable:
    return (error.name, error.deliberate, tuple(error.places[-1:])) if error else None


def plainness(difference: OutcomeDifference) -> tuple[bool, bool, int, bool, int]:
    """Return a sort key that puts first the differences that are certain, no guess, less mutated, alone and short.

    A test that needed fewer mutations is nearer to what a user would write.
    """
    program = difference.trial.program
    length = len(program.code) + len(difference.expression)
    return not difference.is_certain, program.is_guess, len(program.mutations), bool(program.host), length
