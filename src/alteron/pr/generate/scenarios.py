"""A test taken apart: a program for each call that it makes, with only the statements that lead up to that."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from alteron.pr.agent.project import is_private
from alteron.pr.execute.program import Program
from alteron.pr.generate.names import is_import, sliced
from alteron.pr.generate.support import single_imports

_EXPECTS_FAILURE = re.compile(r"raises|Raises")
_OF_THE_TEST_RUNNER = re.compile(
    r"(self\.(assert|subTest|fail)|pytest\.(raises|warns|deprecated_call|approx|fail|skip|importorskip)|(\w+\.)*assert_|raises$)"
)
_WORK = ast.Call | ast.BinOp | ast.UnaryOp | ast.Subscript | ast.ListComp
_MOST_ROUNDS = 4  # of a loop


def programs_of(
    before: Sequence[str], body: Sequence[ast.stmt], source: str, given: Collection[str] = ()
) -> Iterator[Program]:
    """Yield a program for each call or operation in a test's body, with only the statements that it depends on.

    `before` defines what the statements in `body` need, but for the fixtures in `given`. `source` says where they came
    from.
    """
    for done, final in _sites(list(before), body, True):
        setup = sliced(done, final, given)
        imports = dict.fromkeys(filter(is_import, setup))
        yield Program((*imports, *(each for each in setup if not is_import(each))), final, source)


def _sites(done: list[str], body: Sequence[ast.stmt], lasting: bool) -> Iterator[tuple[list[str], str]]:
    """Statements join `done` if they are `lasting`: those that were expected to fail are not."""
    for node in body:
        if isinstance(node, ast.With | ast.AsyncWith):
            yield from _of_with(done, node, lasting)
        elif isinstance(node, ast.For):
            yield from _of_loop(done, node, lasting)
        elif isinstance(node, ast.Try):
            yield from _sites(done, node.body, False)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            done += map(ast.unparse, single_imports(node))
        else:
            value = node.test if isinstance(node, ast.Assert) else getattr(node, "value", None)
            yield from _of_expression(done, value)
            is_check = isinstance(node, ast.Assert | ast.Return) or (isinstance(node, ast.Expr) and _is_runners(value))
            if lasting and not is_check:
                done.append(ast.unparse(node))


def _of_with(done: list[str], node: ast.With | ast.AsyncWith, lasting: bool) -> Iterator[tuple[list[str], str]]:
    for item in node.items:
        opened = ast.unparse(item.context_expr)
        if _is_runners(item.context_expr):
            lasting = lasting and not _EXPECTS_FAILURE.search(opened.partition("(")[0])
        else:
            entered = f"stack.enter_context({opened})"
            if isinstance(node, ast.AsyncWith):
                entered = f"await stack.enter_async_context({opened})"
            yield done, entered
            done.append(f"{ast.unparse(item.optional_vars)} = {entered}" if item.optional_vars else entered)
    yield from _sites(done, node.body, lasting)


def _of_loop(done: list[str], node: ast.For, lasting: bool) -> Iterator[tuple[list[str], str]]:
    yield from _of_expression(done, node.iter)
    rows = getattr(node.iter, "elts", None) or [ast.parse(f"next(iter({ast.unparse(node.iter)}))", mode="eval").body]
    for row in islice(rows, _MOST_ROUNDS):
        yield from _sites([*done, *bindings(node.target, row)], node.body, lasting)


def bindings(target: ast.expr, row: ast.expr) -> list[str]:
    """Return the statements that assign `row` to `target`: one for each name, where the two can be paired.

    A program then need not keep the expected result.
    """
    names, values = getattr(target, "elts", []), getattr(row, "elts", [])
    is_spread = any(isinstance(each, ast.Starred) for each in (*names, *values))
    pairs = (
        zip(names, values, strict=True) if names and len(names) == len(values) and not is_spread else [(target, row)]
    )
    return [f"{ast.unparse(name)} = {ast.unparse(value)}" for name, value in pairs]


def _is_runners(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Call) and bool(_OF_THE_TEST_RUNNER.match(ast.unparse(node.func)))


def _of_expression(done: list[str], node: ast.AST | None) -> Iterator[tuple[list[str], str]]:
    for work in _work_in(node) if node else ():
        yield done, ast.unparse(work)


def _work_in(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Call) and _is_runners(node):
        name = ast.unparse(node.func)
        rest = node.args[2 if "Regex" in name else 1 :]
        if _EXPECTS_FAILURE.search(name) and rest:
            yield rest[0].body if isinstance(rest[0], ast.Lambda) else ast.Call(rest[0], rest[1:], node.keywords)
        else:
            yield from (work for each in node.args for work in _work_in(each))
    elif isinstance(node, ast.Await):
        yield node
    elif not isinstance(node, ast.Lambda | ast.GeneratorExp | ast.DictComp | ast.SetComp | ast.JoinedStr):
        if isinstance(node, _WORK) and any(isinstance(part, ast.Name) for part in ast.walk(node)):
            yield node
        if not isinstance(node, ast.ListComp):
            yield from (work for child in ast.iter_child_nodes(node) for work in _work_in(child))


def touches_private(program: Program) -> bool:
    """Tell whether a program imports or reads a private name that it does not define itself.

    A change is free to rename what is private, so such a test would break for no fault.
    """
    parts = [part for _, tree in program.trees() for part in ast.walk(tree)]
    own = {getattr(part, "name", "") for part in parts if isinstance(part, ast.FunctionDef | ast.ClassDef)}
    own |= {part.attr for part in parts if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)}
    used = {part.attr for part in parts if isinstance(part, ast.Attribute)} - own
    used |= {part.name for part in parts if isinstance(part, ast.alias)}
    used |= {part.module or "" for part in parts if isinstance(part, ast.ImportFrom)}
    return any(map(is_private, used))
