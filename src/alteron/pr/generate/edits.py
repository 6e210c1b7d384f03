"""An edit to a generated test, and the reading and rewriting of the calls in one."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from alteron.pr.execute.program import Program
from alteron.pr.execute.replies import Callee, Parameter
from alteron.pr.generate.values import Values


@dataclass(frozen=True)
class ProgramEdit:
    """One mutation of a test: `code` to put in place of an expression, and `what`, the name of that kind of change."""

    at: int
    """The statement."""
    node: ast.expr
    code: str
    what: str
    needs: tuple[str, ...] = ()
    is_guess: bool = False
    is_retyped: bool = False

    def apply(self, program: Program) -> Program:
        """Return a copy of the program with this edit made, and its name added to the program's mutations."""
        old = [*program.setup, program.final][self.at].encode()  # ast counts columns in bytes
        lines, node = old.split(b"\n"), self.node
        start = sum(len(line) + 1 for line in lines[: node.lineno - 1]) + node.col_offset
        end = sum(len(line) + 1 for line in lines[: (node.end_lineno or 1) - 1]) + (node.end_col_offset or 0)
        new = old[:start] + f"({self.code})".encode() + old[end:]
        edited = program.edited(self.at, ast.unparse(ast.parse(new)), self.what, self.needs)
        return replace(
            edited, is_guess=program.is_guess or self.is_guess, is_retyped=program.is_retyped or self.is_retyped
        )


def calls_in(program: Program, callees: Mapping[str, Callee]) -> Iterator[tuple[int, ast.Call, Callee]]:
    """Yield each call of one of `callees` in a program: its statement's index, its node, and the callee."""
    for at, tree in program.trees():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and (callee := callees.get(ast.unparse(node.func))):
                yield at, node, callee


def arguments_of(call: ast.Call, callee: Callee) -> dict[str, ast.expr]:
    """Return a call's arguments by their parameters' names. Those that `*args` takes are left out."""
    positional = [each.name for each in callee.parameters if each.kind in ("positional", "either")]
    return dict(zip(positional, call.args, strict=False)) | {each.arg: each.value for each in call.keywords if each.arg}


def rewritten(call: ast.Call, positional: Sequence[ast.expr | str], named: Mapping[str, ast.expr | str]) -> str:
    """Return the source code of a call with these arguments in place of its own. Any `**mapping` is kept."""

    def code(value: ast.expr | str) -> str:
        return value if isinstance(value, str) else ast.unparse(value)

    spread = [f"**{ast.unparse(each.value)}" for each in call.keywords if not each.arg]
    given = [*map(code, positional), *(f"{name}={code(value)}" for name, value in named.items()), *spread]
    return f"{ast.unparse(call.func)}({', '.join(given)})"


def keywords_of(call: ast.Call) -> dict[str, ast.expr]:
    """Return a call's keyword arguments by name, without any `**mapping`."""
    return {each.arg: each.value for each in call.keywords if each.arg}


def by_position(call: ast.Call, callee: Callee, last: Parameter, values: Values) -> str | None:
    """Return the call's code with every parameter up to `last` given by position, or None if one cannot be.

    If the call leaves `last` out, a value other than its default is drawn.
    """
    given, positional = arguments_of(call, callee), list[ast.expr | str]()
    for each in callee.parameters:
        if each.kind not in ("positional", "either"):
            return None
        value = given.pop(each.name, None) or (None if each is last else each.default)
        positional.append(value or values.other_than_default(each))
        if each is last:
            break
    return rewritten(call, positional, given)
