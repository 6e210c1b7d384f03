"""Which edits to a function the head's tests do not check, found by undoing each and running those tests again."""

import ast
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from alteron.pr.budget import Budget
from alteron.pr.change.definitions import Definition
from alteron.pr.change.impact import ChangedFunction
from alteron.pr.differences import differences
from alteron.pr.execute.program import Program, ProgramTrial
from alteron.pr.execute.reach import LineReach
from alteron.pr.execute.replies import TestResult
from alteron.pr.execute.runner import Runner
from alteron.pr.generate.existing import TestReader
from alteron.pr.judge.case import DifferenceCase

_MOST_EDITS, _MOST_TESTS, _LIMIT = 8, 20, 2  # of one function; that run it; seconds of work a test
_ALIKE = 0.6
_BLOCKS = "body", "orelse", "handlers", "finalbody"


@dataclass(frozen=True, eq=False)
class Edit:
    """Some statements of the base's version of a function, and those that stand in their place in the head's."""

    old: Sequence[ast.AST]
    new: Sequence[ast.AST]
    block: list[ast.AST]
    """The head's list of statements that holds the new ones."""
    at: int

    @property
    def line(self) -> int:
        """Where it is on the head, or next to where it would be."""
        return getattr((self.block[self.at :] or self.block[-1:] or self.old)[0], "lineno", 0)


class UntestedEdits:
    """A finder of the edits that the head's tests pass without, in a function whose other edits they do check."""

    def __init__(
        self, witnesses: Sequence[TestResult], reader: TestReader, reach: LineReach, runner: Runner, budget: Budget
    ) -> None:
        """`witnesses` are the results on the head of its tests that fail on the base."""
        self._witnesses, self._reader, self._reach, self._runner, self._budget = (
            witnesses,
            reader,
            reach,
            runner,
            budget,
        )
        self._untested, self._trial = cache(self._find_untested), cache(self._run_without)

    def behind(self, case: DifferenceCase) -> list[Edit]:
        """Return the untested edits of a function that a case ran, if it shows no difference once they are undone."""
        program = case.difference.trial.program
        for changed in case.ran if not program.shows_intent else ():
            trial = self._trial(program, changed) if self._untested(changed) else None
            if trial and trial.head.was_run and not any(each.kind != "slow" for each in differences(trial)):
                return self._untested(changed)
        return []

    def _run_without(self, program: Program, changed: ChangedFunction) -> ProgramTrial | None:
        return next(iter(self._run([program], changed, self._untested(changed))), None)

    def _find_untested(self, changed: ChangedFunction) -> list[Edit]:
        if changed.status != "changed":
            return []
        edits = list(_edits(changed.versions["base"].nodes[-1], changed.latest.nodes[-1]))
        tests = [each for each in self._witnesses if changed.origin in self._reach.entered({"head": each.arcs})]
        if not (1 < len(edits) <= _MOST_EDITS and 0 < len(tests) <= _MOST_TESTS):
            return []
        programs = [program for each in tests for program in self._reader.whole(each)]

        def all_pass(undone: list[Edit]) -> bool:
            return sum(each.head.succeeded for each in self._run(programs, changed, undone)) == len(tests)

        untested = [each for each in edits if all_pass([each])]
        return untested if 0 < len(untested) < len(edits) and all_pass(untested) else []

    def _run(self, programs: Sequence[Program], changed: ChangedFunction, undone: list[Edit]) -> list[ProgramTrial]:
        """Run programs with some edits undone on the head. None is run once the budget is spent."""
        if not self._budget.allows_more():
            return []
        it = changed.latest
        patch = {"file": it.path, "line": it.spans[-1][0], "name": it.name, "source": _source_without(it, undone)}
        jobs = (each.job(_LIMIT) for each in programs)
        return self._runner.run([(program, {**job, "patch": patch}) for program, job in jobs], self._budget)


def _edits(old: Any, new: Any) -> Iterator[Edit]:
    """Yield the separate edits in the blocks of two statements that have the same head."""
    for name in _BLOCKS:
        before, after = getattr(old, name, []), getattr(new, name, [])
        matcher = SequenceMatcher(None, list(map(_head, before)), list(map(_head, after)), autojunk=False)
        for action, old_start, old_end, start, end in matcher.get_opcodes():
            if action == "equal":
                for pair in zip(before[old_start:old_end], after[start:end], strict=True):
                    yield from _edits(*pair)
            else:
                yield from _split(before[old_start:old_end], after, start, end)


def _split(old: Sequence[ast.AST], block: list[ast.AST], start: int, end: int) -> Iterator[Edit]:
    """Yield a run of changed statements as several edits, parted at the old and the new one that are most alike."""
    pairs = [(one, other) for one in range(len(old)) for other in range(start, end)][:100]
    likeness = {pair: SequenceMatcher(None, _head(old[pair[0]]), _head(block[pair[1]])).ratio() for pair in pairs}
    if len(pairs) > 1 and max(likeness.values()) > _ALIKE:
        one, other = max(pairs, key=likeness.__getitem__)
        yield from _split(old[:one], block, start, other)
        yield Edit([old[one]], [block[other]], block, other)
        yield from _split(old[one + 1 :], block, other + 1, end)
    elif old or start < end:
        yield Edit(old, block[start:end], block, start)


def _head(node: ast.AST) -> str:
    """Return a statement's code, without the blocks under it."""
    code = ast.unparse(node)
    return code.partition("\n")[0] if hasattr(node, "body") else code


def _source_without(definition: Definition, undone: Sequence[Edit]) -> str:
    """Return the source of the head's function, in its class, with some edits undone."""

    def rebuilt(node: ast.AST) -> ast.AST:
        node = copy(node)
        for name in _BLOCKS:
            if isinstance(block := getattr(node, name, None), list):
                statements = list(map(rebuilt, block))
                for edit in reversed([each for each in undone if each.block is block]):
                    statements[edit.at : edit.at + len(edit.new)] = edit.old
                setattr(node, name, statements or [ast.Pass()] * (name == "body"))
        return node

    module: Any = ast.parse(f"class {definition.owner.rpartition('.')[2]}: pass" if definition.owner else "")
    (module.body[0] if definition.owner else module).body = [rebuilt(definition.nodes[-1])]
    return ast.unparse(module)
