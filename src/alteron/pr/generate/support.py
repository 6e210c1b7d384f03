"""What a test leans on, copied out of its files so that it stands alone: imports, helpers, classes and fixtures."""

import ast
import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from pathlib import PurePosixPath

from alteron.pr.change.definitions import FunctionNode, identifiers
from alteron.pr.change.tree import Tree
from alteron.pr.generate.names import BUILT_IN, binds, needs

_AUTOMATIC = "<autouse>"  # stands for the names of the fixtures that nothing has to ask for


def single_imports(node: ast.Import | ast.ImportFrom) -> Iterator[ast.Import | ast.ImportFrom]:
    """Yield an import statement of its own for each name that one statement imports."""
    for alias in node.names:
        yield ast.Import([alias]) if isinstance(node, ast.Import) else ast.ImportFrom(node.module, [alias], node.level)


class SupportReader:
    """A reader of one commit's test files, which copies out the imports, helpers and fixtures that a test needs."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._top = cache(self._read_top)

    def _read_top(self, path: str) -> dict[str, list[str]]:
        """Return a file's top-level statements by the names that they bind, without any test of a class."""
        found: dict[str, list[str]] = {}
        for node in (self._tree.parsed(path) or ast.Module([], [])).body:
            if isinstance(node, FunctionNode) and node.name.startswith("test") and not _is_fixture(node):
                continue
            for each in single_imports(node) if isinstance(node, ast.Import | ast.ImportFrom) else [_bare(node)]:
                code = _source_in(path, each)
                settings = " ".join(map(ast.unparse, each.decorator_list)) if isinstance(each, FunctionNode) else ""
                others = [
                    *re.findall(r"fixture\(.*name='(\w+)'", settings),
                    *[_AUTOMATIC] * ("autouse=True" in settings),
                ]
                for name in *binds(code), *others:
                    found.setdefault(name, []).append(code)
        return found

    def closure(self, path: str, names: Iterable[str], seen: set[tuple[str, str]] | None = None) -> list[str]:
        """Return the statements that define the names in a test's file, each after those that it needs.

        What is imported from other test files is copied too.
        """
        seen, lines = set() if seen is None else seen, []
        for name in sorted(names):
            if (path, name) in seen:
                continue
            seen.add((path, name))
            top = self._top(path)
            for code in top.get(name) or ([] if name in BUILT_IN or name == _AUTOMATIC else top.get("*", [])):
                if code.startswith("from "):
                    lines += self._imported(path, code, name, seen)
                else:
                    lines += [*self.closure(path, needs(code), seen), code]
        return list(dict.fromkeys(lines))

    def _imported(self, path: str, code: str, name: str, seen: set[tuple[str, str]]) -> list[str]:
        node = ast.parse(code).body[0]
        assert isinstance(node, ast.ImportFrom)
        folders, dotted = PurePosixPath(path).parents, (node.module or "").replace(".", "/")
        nearby = [folder / dotted for folder in (folders[node.level - 1 : node.level] if node.level else folders)]
        files = [file for each in nearby for file in (f"{each}.py", f"{each}/__init__.py") if file in self._tree.files]
        original = name if node.names[0].name == "*" else node.names[0].name
        if files and files[0] in self._tree.test_files and self._top(files[0]).keys() & {original, "*"}:
            return [*self.closure(files[0], [original], seen), *[f"{name} = {original}"] * (name != original)]
        module = self._tree.module_name(files[0]) if files and node.level else node.module
        return [ast.unparse(ast.ImportFrom(module, node.names, 0))]

    def around(self, paths: Iterable[str], test: str) -> list[str]:
        """Return all the statements that a test's source needs in a file of its own, fixtures included.

        `paths` are the files in which it is written and collected.
        """
        seen, own = set[tuple[str, str]](), list(dict.fromkeys(paths))
        conftests = [str(folder / "conftest.py") for folder in PurePosixPath(own[-1]).parents]
        lines = [line for path in own for line in self.closure(path, needs(test) | {"pytestmark"}, seen)]
        lines += [line for path in (*conftests, own[-1]) for line in self.closure(path, [_AUTOMATIC], seen)]
        asked: set[str] = set()
        while wanted := {name for code in (*lines, test) for name in _fixtures_asked_for(code)} - asked:
            asked |= wanted
            for name in sorted(wanted):
                if home := next((path for path in (own[-1], *conftests) if name in self._top(path)), None):
                    lines += self.closure(home, [name], seen)
        return list(dict.fromkeys(lines))


def _source_in(path: str, node: ast.AST) -> str:
    """Return the source of a file's statement, in which `__file__` will still mean that file once it is copied."""

    class InPlace(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            is_read = name.id == "__file__" and isinstance(name.ctx, ast.Load)
            return ast.parse(f"__import__('os').path.abspath({path!r})", mode="eval").body if is_read else name

    code = ast.unparse(node)
    return ast.unparse(InPlace().visit(ast.parse(code))) if "__file__" in code else code


def _bare(node: ast.stmt) -> ast.stmt:
    """Return a class without its tests, and any other statement as it is."""
    if not isinstance(node, ast.ClassDef):
        return node
    bare = copy(node)
    kept = [each for each in node.body if not (isinstance(each, FunctionNode) and each.name.startswith("test"))]
    bare.body = kept or [ast.Pass()]
    return bare


def _fixtures_asked_for(code: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, FunctionNode) and (node.name.startswith("test") or _is_fixture(node)):
            yield from (each.arg for each in node.args.args)
    for listed in re.findall(r"(?:usefixtures|getfixturevalue)\(([^)]*)", code):
        yield from re.findall(r"\w+", listed)


def _is_fixture(node: FunctionNode) -> bool:
    return "fixture" in identifiers(part for each in node.decorator_list for part in ast.walk(each))
