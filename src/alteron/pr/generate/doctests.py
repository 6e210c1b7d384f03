"""Programs from the project's doctests, and the literals that a change adds to its tests."""

import ast
import doctest
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from alteron.pr.change.definitions import FunctionNode, identifiers
from alteron.pr.change.roles import is_doc
from alteron.pr.change.tree import Tree
from alteron.pr.execute.program import Program
from alteron.pr.generate.names import BUILT_IN, binds, needs
from alteron.pr.generate.scenarios import programs_of


def doctests(
    tree: Tree, paths: Collection[str], names: Collection[str], known: Collection[str] = ()
) -> Iterator[Program]:
    """Yield a program for each call in the doctests, of the given modules and the docs, that use one of the names.

    If `known` is given, a call from an example that is not in it is marked as showing intent.
    """
    texts = [(path, "", tree.text(path)) for path in filter(is_doc, tree.files) if tree.words(path) & set(names)]
    for path in paths:
        if ">>>" in tree.text(path) and (module := tree.parsed(path)):
            texts += [(path, each.qualname, each.docstring) for each in tree.definitions(path).values()]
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
    nodes = (node for path in paths if ">>>" in tree.text(path) for node in ast.walk(tree.parsed(path) or ast.Pass()))
    texts += [
        ast.get_docstring(node) or "" for node in nodes if isinstance(node, ast.Module | ast.ClassDef | FunctionNode)
    ]
    return [text for text in texts if ">>>" in text]


def new_in_tests(old: Tree, new: Tree, paths: Collection[str]) -> Iterator[ast.AST]:
    """Yield the syntax node of each literal that the head has added to its tests and doctests."""

    def literals(tree: Tree) -> dict[str, ast.AST]:
        nodes: list[ast.AST] = [
            tree.parsed(path) or ast.Pass() for path in paths if path in tree.test_files and path.endswith(".py")
        ]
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
