"""A smaller test that shows the same difference."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from time import monotonic

from alteron.pr.differences import Difference, differences
from alteron.pr.execute.program import Program, Trial
from alteron.pr.execute.workers import Workers
from alteron.pr.generate.names import sliced

_BATCH = 4
_PARTS = "body", "decorator_list", "keywords", "elts"


def shrink(difference: Difference, workers: Workers, holds: Callable[[Difference], bool], seconds: float) -> Difference:
    deadline, tried = monotonic() + seconds, {difference.trial.program}
    smaller = _smaller(difference.trial.program)
    while monotonic() < deadline and (batch := list(islice((each for each in smaller if each not in tried), _BATCH))):
        tried.update(batch)
        jobs = [program.job(0.5 + 10 * difference.trial.base.seconds) for program in batch]
        trials = (Trial(program, *both) for program, both in zip(batch, workers.run(jobs), strict=True))
        found = (each for trial in trials for each in differences(trial) if _is_alike(each, difference) and holds(each))
        if better := min(found, key=lambda each: len(each.trial.program.code), default=None):
            difference, smaller = better, _smaller(better.trial.program)
    return difference


def _is_alike(one: Difference, other: Difference) -> bool:
    errors = [[error and error.name for error in (each.old_error, each.new_error)] for each in (one, other)]
    return (one.kind, one.subject, errors[0]) == (
        other.kind,
        other.subject,
        errors[1],
    ) and one.is_certain >= other.is_certain


def _smaller(program: Program) -> Iterator[Program]:
    """The largest cuts first."""
    setup = program.setup
    yield replace(program, final="None")
    yield replace(program, setup=tuple(sliced(setup, program.final)))
    for at in sorted(range(len(setup)), key=lambda at: -len(setup[at])):
        yield replace(program, setup=setup[:at] + setup[at + 1 :])
    for at, tree in sorted(program.trees(), key=lambda each: -len(ast.dump(each[1]))):
        for _ in _cut_in_place(tree.body):
            yield program.edited(at, ast.unparse(tree))


def _cut_in_place(body: list[ast.stmt]) -> Iterator[None]:
    """Each cut lasts until the next."""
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
                    setattr(node, name, [items[at] for at in kept] or [ast.Pass()] * (name == "body"))  # type: ignore[index]
                yield
            for name, items in zip(names, lists, strict=True):
                setattr(node, name, items)


def _ranges(length: int) -> Iterator[list[int]]:
    """The places that are left when a half is cut out, then a quarter, and so on down to one."""
    size = max(1, length // 2)
    while size and length:
        for start in range(0, length, size):
            yield [at for at in range(length) if not start <= at < start + size]
        size //= 2
