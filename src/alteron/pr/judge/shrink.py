"""A smaller test that shows the same difference."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from alteron.pr.agent.tracing import work_of
from alteron.pr.budget import Budget
from alteron.pr.differences import OutcomeDifference, differences
from alteron.pr.execute.program import Program
from alteron.pr.execute.runner import Runner
from alteron.pr.generate.names import sliced

_BATCH = 4
_PARTS = "body", "decorator_list", "keywords", "elts"


def shrink(
    difference: OutcomeDifference, runner: Runner, holds: Callable[[OutcomeDifference], bool], budget: Budget
) -> OutcomeDifference:
    """Return a difference like this one in the smallest test found within the budget, or else this one.

    Statements and parts of literals are cut out, and a smaller test counts only if `holds` is true of its difference.
    """
    tried, limit = {difference.trial.program}, 0.5 + 4 * work_of(difference.trial.base.calls, 0)
    smaller = _smaller(difference.trial.program)
    while budget.allows_more() and (batch := list(islice((each for each in smaller if each not in tried), _BATCH))):
        tried.update(batch)
        if better := shown_by(batch, difference, runner, holds, limit, budget):
            difference, smaller = better, _smaller(better.trial.program)
    return difference


def shown_by(
    programs: Sequence[Program],
    difference: OutcomeDifference,
    runner: Runner,
    holds: Callable[[OutcomeDifference], bool],
    limit: float,
    budget: Budget,
) -> OutcomeDifference | None:
    """Run some programs, and return a difference like this one in the shortest of them that shows one, if any does."""
    trials = runner.run([each.job(limit) for each in programs], budget)
    found = (each for trial in trials for each in differences(trial) if _is_alike(each, difference) and holds(each))
    return min(found, key=lambda each: len(each.trial.program.code), default=None)


def _is_alike(one: OutcomeDifference, other: OutcomeDifference) -> bool:
    """Tell whether `one` has the kind, subject and exceptions of `other`, and is no less certain."""

    def traits(each: OutcomeDifference) -> list[object]:
        return [each.kind, each.subject, *(error.name if error else None for error in (each.old_error, each.new_error))]

    return traits(one) == traits(other) and (one.is_certain or not other.is_certain)


def _smaller(program: Program) -> Iterator[Program]:
    """Yield the program with one part cut out, the largest cuts first."""
    setup = program.setup
    yield replace(program, final="None")
    yield replace(program, setup=tuple(sliced(setup, program.final)))
    for at in sorted(range(len(setup)), key=lambda at: -len(setup[at])):
        yield replace(program, setup=setup[:at] + setup[at + 1 :])
    for at, tree in sorted(program.trees(), key=lambda each: -len(ast.dump(each[1]))):
        for _ in _cut_in_place(tree.body):
            yield program.edited(at, ast.unparse(tree))


def _cut_in_place(body: list[ast.stmt]) -> Iterator[None]:
    """Cut one part after another out of the syntax tree, and yield after each. A cut lasts until the next."""
    for node in [part for statement in body for part in ast.walk(statement)]:
        if isinstance(node, ast.Constant) and isinstance(whole := node.value, str) and len(whole) > 30:
            lines = whole.splitlines(keepends=True)
            for kept in _ranges(len(lines)) if lines[1:] else ():
                node.value = "".join(lines[at] for at in kept)
                yield
            node.value = whole
        for names in [("keys", "values")] if isinstance(node, ast.Dict) else [(name,) for name in _PARTS]:
            lists = [getattr(node, name, None) for name in names]
            if not isinstance(lists[0], list) or isinstance(getattr(node, "ctx", None), ast.Store):
                continue
            for kept in _ranges(len(lists[0])):
                for name, items in zip(names, lists, strict=True):
                    filler = [ast.Pass()] if name == "body" else []
                    setattr(node, name, [items[at] for at in kept] or filler)  # type: ignore[index]
                yield
            for name, items in zip(names, lists, strict=True):
                setattr(node, name, items)


def _ranges(length: int) -> Iterator[list[int]]:
    """Yield the places that are left when a half is cut out, then a quarter, and so on down to one."""
    size = max(1, length // 2)
    while size and length:
        for start in range(0, length, size):
            yield [at for at in range(length) if not start <= at < start + size]
        size //= 2
