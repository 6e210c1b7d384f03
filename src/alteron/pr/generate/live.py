"""The values that a test was seen to pass, and writing those out in it."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from alteron.pr.execute.program import Program
from alteron.pr.execute.replies import Argument
from alteron.pr.generate.edits import ProgramEdit
from alteron.pr.generate.names import binds, needs

_DATA = {*"str bytes int float list dict tuple set PosixPath DataFrame Series ndarray Tensor".split()}


def known_arguments(program: Program, arguments: Mapping[str, Argument]) -> Iterator[tuple[int, ast.expr, Argument]]:
    """Yield each argument in a program whose value is known: its statement's index, its node and that value."""
    for at, tree in program.trees():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            for node in *call.args, *(each.value for each in call.keywords):
                if argument := arguments.get(ast.unparse(node)):
                    yield at, node, argument


def written_out(program: Program, arguments: Mapping[str, Argument]) -> Iterator[Program]:
    """Yield the program with data from a file, a fixture or a helper written out, where it can be varied."""
    for at, node, argument in known_arguments(program, arguments):
        is_literal = isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.Set | ast.UnaryOp)
        source = argument.source
        if source and argument.types[0] in _DATA and not is_literal and source.code not in program.code:
            yield _without_unused(ProgramEdit(at, node, source.code, "", source.needs).apply(program))


def _without_unused(program: Program) -> Program:
    """Return a program without the assignments of variables that nothing reads, in which a mutation would be lost."""
    kept, wanted = list[str](), set(needs(program.final))
    for code in reversed(program.setup):
        is_assignment = re.match(r"\w+ = ", code) and "stack." not in code and "patch" not in code
        if not is_assignment or binds(code) & wanted:
            kept.append(code)
            wanted |= needs(code)
    return replace(program, setup=tuple(reversed(kept)))
