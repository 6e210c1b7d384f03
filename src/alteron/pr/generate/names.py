"""The names that statements bind and need, and the statements that an expression depends on."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

BUILT_IN = frozenset([*dir(builtins), "stack"])
_ENTERS = re.compile(r"(\w+ = )?(await )?stack\.enter")  # a context, such as a patch, acts on all that follows
_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_INNER = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def _bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _SCOPES):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, _INNER):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


@lru_cache(maxsize=20_000)
def binds(code: str) -> frozenset[str]:
    """Return the names that some code assigns, imports or defines in its own scope."""
    return frozenset(_bound(ast.parse(code)))


def _needed(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        body = node.body if isinstance(node.body, list) else [node.body]
        own = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        own |= {name for statement in body for name in _bound(statement)}
        outside = [node.args, *getattr(node, "decorator_list", []), *filter(None, [getattr(node, "returns", None)])]
        return {name for each in body for name in _needed(each)} - own | {
            name for each in outside for name in _needed(each)
        }
    found = {name for child in ast.iter_child_nodes(node) for name in _needed(child)}
    if isinstance(node, ast.AugAssign):
        found |= set(_bound(node.target))
    return found - {name for each in getattr(node, "generators", []) for name in _bound(each.target)}


@lru_cache(maxsize=20_000)
def needs(code: str) -> frozenset[str]:
    """Return the names that some code reads from outside itself, and perhaps some that it binds too."""
    return frozenset(_needed(ast.parse(code)))


@lru_cache(maxsize=20_000)
def _may_change_things(code: str) -> bool:
    node = ast.parse(code).body[0]
    if isinstance(node, _SCOPES):
        return bool(node.decorator_list)
    return not isinstance(node, ast.Assign | ast.AnnAssign) or not binds(code)


def is_import(code: str) -> bool:
    """Tell whether a statement's text starts with `import` or `from`."""
    return code.startswith(("import ", "from "))


def sliced(before: Sequence[str], final: str, given: Collection[str] = ()) -> list[str]:
    """Return, in order, those of the statements `before` that bind what `final` needs, or may change it.

    So are those that use a name in `given`: a fixture such as `monkeypatch` may act on anything.
    """
    wanted, kept = {*needs(final), *given}, []
    variables = {*given, *(name for code in before if not is_import(code) for name in binds(code))}
    for code in reversed(before):
        changes = not is_import(code) and _may_change_things(code) and needs(code) & wanted & variables
        if binds(code) & wanted or changes or code.endswith("import *") or _ENTERS.match(code):
            kept.append(code)
            if isinstance(ast.parse(code).body[0], ast.Assign | _SCOPES):
                wanted -= binds(code)
            wanted |= needs(code)
    return kept[::-1]
