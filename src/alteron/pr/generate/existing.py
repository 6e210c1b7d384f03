"""Programs from the project's own tests and doctests."""

import ast
import doctest
from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import islice, product

from alteron.pr.change.definitions import FunctionNode, definitions, identifiers
from alteron.pr.change.roles import is_doc
from alteron.pr.change.tree import Tree
from alteron.pr.execute.program import Program
from alteron.pr.execute.replies import TestResult
from alteron.pr.execute.suite import function_of
from alteron.pr.generate.names import BUILT_IN, binds, needs, sliced
from alteron.pr.generate.scenarios import bindings, programs_of
from alteron.pr.generate.support import SupportReader

_MOST_CASES = 12
_SET_UP = "setUpClass", "setup_class", "setUp", "setup_method", "setup"


def recorded(result: TestResult) -> list[Program]:
    """Return a program for each call that was recorded while one of the project's tests ran."""
    return [Program(call.setup, call.call, result.id) for call in result.calls]


class TestReader:
    """A reader of one commit's test functions, which turns them into programs that stand alone."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._support = tree, SupportReader(tree)

    def taken_apart(self, test_id: str) -> Iterator[Program]:
        """Yield a program for each call in a test's body, without its assertions, for up to twelve of its cases."""
        for before, node in self._cases(test_id, _MOST_CASES):
            yield from programs_of(before, node.body, test_id)

    def whole(self, test_id: str) -> Iterator[Program]:
        """Yield a program for each case of a test, with all its body and assertions.

        This is for a failure that none of its single calls shows.
        """
        for before, node in self._cases(test_id, 200):
            body = list(map(ast.unparse, node.body))
            yield Program((*sliced(before, "\n".join(body)), *body), "None", test_id)

    def _cases(self, test_id: str, most: int) -> Iterator[tuple[list[str], FunctionNode]]:
        path, *names = function_of(test_id).split("::")
        scope: list[ast.AST] = [self._tree.parsed(path) or ast.Module([], [])]
        for name in names:
            scope += [node for node in getattr(scope[-1], "body", []) if getattr(node, "name", None) == name][-1:]
        node, owner = scope[-1], next((each for each in reversed(scope) if isinstance(each, ast.ClassDef)), None)
        if not isinstance(node, ast.FunctionDef):
            return
        instance = list(_instance(owner)) if owner else []
        asked = [each.arg for each in node.args.args if each.arg != "self"]
        tables = [
            rows for each in (*node.decorator_list, *(owner.decorator_list if owner else ())) if (rows := _rows(each))
        ]
        for case in islice(product(*tables), most):
            given = [line for row in case for line in row]
            bound = {name for line in given for name in binds(line)}
            outside = {name for code in (*instance, *given, *map(ast.unparse, node.body)) for name in needs(code)}
            fixtures = self._support.fixtures(path, owner, asked, bound)
            yield [*self._support.closure(path, outside - set(asked)), *instance, *fixtures, *given], node


def _instance(owner: ast.ClassDef) -> Iterator[str]:
    """`self`, of a class without its tests."""
    bare = copy(owner)
    kept = [
        node
        for node in owner.body
        if not (
            isinstance(node, FunctionNode)
            and (node.name.startswith("test") or "fixture" in ast.dump(ast.Tuple(node.decorator_list)))
        )
    ]
    bare.body, bare.decorator_list = kept or [ast.Pass()], []
    yield from (ast.unparse(bare), f"self = {owner.name}()")
    for name in _SET_UP:
        for node in kept:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                yield f"self.{name}({'None' * (len(node.args.args) > 1)})"


def _rows(decorator: ast.expr) -> list[list[str]]:
    """The statements that bind each case of `pytest.mark.parametrize`."""
    match decorator:
        case ast.Call(func=ast.Attribute(attr="parametrize"), args=[declared, table, *_]):
            with suppress(ValueError, SyntaxError, TypeError):
                names = ast.literal_eval(declared)
                target = ast.parse(
                    names.strip() if isinstance(names, str) else ",".join([*names, ""]), mode="eval"
                ).body
                by_index = (ast.parse(f"list({ast.unparse(table)})[{at}]", mode="eval").body for at in range(3))
                return [bindings(target, _unwrapped(row, target)) for row in getattr(table, "elts", by_index)]
    return []


def _unwrapped(row: ast.expr, target: ast.expr) -> ast.expr:
    match row:
        case ast.Call(func=ast.Attribute(attr="param"), args=[first, *_] as values):
            return ast.Tuple(list(values)) if isinstance(target, ast.Tuple) else first
    return row


def doctests(
    tree: Tree, paths: Collection[str], names: Collection[str], known: Collection[str] = ()
) -> Iterator[Program]:
    """Yield a program for each call in the doctests, of the given modules and the docs, that use one of the names.

    If `known` is given, a call from an example that is not in it is marked as showing intent.
    """
    texts = [(path, "", tree.text(path)) for path in filter(is_doc, tree.files)]
    for path in paths:
        if module := tree.parsed(path):
            texts += [(path, each.qualname, each.docstring) for each in definitions(path, module).values()]
            whole = (node for node in ast.walk(module) if isinstance(node, ast.Module | ast.ClassDef))
            texts += [(path, getattr(node, "name", ""), ast.get_docstring(node) or "") for node in whole]
    for path, name, text in texts:
        examples = list(_examples(text)) if ">>>" in text else []
        body = [node for _, nodes in examples for node in nodes]
        if identifiers(part for node in body for part in ast.walk(node)).isdisjoint(names):
            continue
        codes = list(map(ast.unparse, body))
        free = (
            {each for code in codes for each in needs(code)}
            - BUILT_IN
            - {each for code in codes for each in binds(code)}
        )
        before = list(_imports_for(tree, path, free))
        new = {ast.unparse(node) for shown, nodes in examples if known and shown not in known for node in nodes}
        for program in programs_of(before, body, f"the doctest of {name or path}"):
            yield replace(program, shows_intent=any(program.final in code for code in new))


def shown_examples(tree: Tree, paths: Collection[str]) -> set[str]:
    """Return each doctest example of the given modules and of the docs, as its source and output joined.

    The empty text is among them, so that the set is never empty.
    """
    return {"", *(shown for text in _texts(tree, paths) for shown, _ in _examples(text))}


def _texts(tree: Tree, paths: Collection[str]) -> list[str]:
    texts = [tree.text(path) for path in filter(is_doc, tree.files)]
    nodes = (node for path in paths for node in ast.walk(tree.parsed(path) or ast.Pass()))
    texts += [
        ast.get_docstring(node) or "" for node in nodes if isinstance(node, ast.Module | ast.ClassDef | FunctionNode)
    ]
    return [text for text in texts if ">>>" in text]


def new_in_tests(old: Tree, new: Tree, paths: Collection[str]) -> Iterator[ast.AST]:
    """Yield the syntax node of each literal that the head has added to its tests and doctests."""

    def literals(tree: Tree) -> dict[str, ast.AST]:
        nodes: list[ast.AST] = [tree.parsed(path) or ast.Pass() for path in paths if path in tree.tests]
        texts = _texts(tree, [path for path in paths if path in tree.product])
        nodes += [node for text in texts for _, statements in _examples(text) for node in statements]
        return {repr(part.value): part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Constant)}

    known = literals(old)
    return (node for shown, node in literals(new).items() if shown not in known)


def _examples(text: str) -> Iterator[tuple[str, list[ast.stmt]]]:
    with suppress(ValueError):  # badly indented
        for example in doctest.DocTestParser().get_examples(text):
            with suppress(SyntaxError):
                nodes = ast.parse(example.source).body
                # What follows an example that fails must not depend on it.
                yield (
                    example.source + example.want,
                    [ast.Try(nodes, [], [], [ast.Pass()])] if example.exc_msg else nodes,
                )


def _imports_for(tree: Tree, path: str, names: Collection[str]) -> Iterator[str]:
    homes = [tree.module_name(path)] if path.endswith(".py") else [name for name in tree.modules if "." not in name][:1]
    for name in sorted(names):
        yield from [f"import {name}"] if name in tree.modules else (f"from {home} import {name}" for home in homes)
