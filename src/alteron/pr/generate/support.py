"""What a test leans on, copied out of its files so that it stands alone: imports, helpers and fixtures."""

import ast
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cache
from pathlib import PurePosixPath

from alteron.pr.change.definitions import identifiers
from alteron.pr.change.tree import Tree
from alteron.pr.generate.names import BUILT_IN, binds, needs

_OF_PYTEST = {
    "tmp_path": ["import pathlib", "import tempfile", "tmp_path = pathlib.Path(tempfile.mkdtemp())"],
    "monkeypatch": ["import pytest", "monkeypatch = stack.enter_context(pytest.MonkeyPatch.context())"],
}


def single_imports(node: ast.Import | ast.ImportFrom) -> Iterator[ast.Import | ast.ImportFrom]:
    """Yield an import statement of its own for each name that one statement imports."""
    for alias in node.names:
        yield ast.Import([alias]) if isinstance(node, ast.Import) else ast.ImportFrom(node.module, [alias], node.level)


class SupportReader:
    """A reader of one commit's test files, which copies out the imports, helpers and fixtures that a test needs."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._top = cache(self._read_top)

    def _read_top(self, path: str) -> dict[str, list[ast.stmt]]:
        found: dict[str, list[ast.stmt]] = {}
        for node in (self._tree.parsed(path) or ast.Module([], [])).body:
            for each in single_imports(node) if isinstance(node, ast.Import | ast.ImportFrom) else [node]:
                for name in binds(ast.unparse(each)):
                    found.setdefault(name, []).append(each)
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
            for node in top.get(name) or ([] if name in BUILT_IN else top.get("*", [])):
                if isinstance(node, ast.ImportFrom):
                    lines += self._imported(path, node, name, seen)
                else:
                    code = ast.unparse(node)
                    lines += [*self.closure(path, needs(code), seen), code]
        return list(dict.fromkeys(lines))

    def _imported(self, path: str, node: ast.ImportFrom, name: str, seen: set[tuple[str, str]]) -> list[str]:
        folders, dotted = PurePosixPath(path).parents, (node.module or "").replace(".", "/")
        nearby = [folder / dotted for folder in (folders[node.level - 1 : node.level] if node.level else folders)]
        files = [file for each in nearby for file in (f"{each}.py", f"{each}/__init__.py") if file in self._tree.files]
        original = name if node.names[0].name == "*" else node.names[0].name
        if files and files[0] in self._tree.tests:
            return [*self.closure(files[0], [original], seen), *[f"{name} = {original}"] * (name != original)]
        module = self._tree.module_name(files[0]) if files and node.level else node.module
        return [ast.unparse(ast.ImportFrom(module, node.names, 0))]

    def fixtures(self, path: str, owner: ast.ClassDef | None, names: Iterable[str], seen: set[str]) -> list[str]:
        """Return statements that bind each name not in `seen` to its fixture's value.

        One that cannot be copied stays unbound.
        """
        lines = []
        for name in names:
            if name not in seen:
                seen.add(name)
                found = self._fixture(path, owner, name)
                lines += self._inlined(*found, owner, seen) if found else _OF_PYTEST.get(name, [])
        return lines

    def _fixture(self, path: str, owner: ast.ClassDef | None, name: str) -> tuple[str, ast.FunctionDef] | None:
        files = [path, *(str(folder / "conftest.py") for folder in PurePosixPath(path).parents)]
        nodes = [(path, node) for node in (owner.body if owner else [])]
        nodes += [(file, node) for file in files for node in self._top(file).get(name, [])]
        for file, node in nodes:
            if isinstance(node, ast.FunctionDef) and node.name == name and _is_fixture(node):
                return file, node
        return None

    def _inlined(self, path: str, node: ast.FunctionDef, owner: ast.ClassDef | None, seen: set[str]) -> list[str]:
        asked = [each.arg for each in node.args.args if each.arg != "self"]
        *body, last = [each for each in node.body if not _is_text(each)] or [ast.Pass()]
        early = any(isinstance(part, ast.Return | ast.Yield) for each in body for part in ast.walk(each))
        if isinstance(last, ast.Return) and last.value and not early:
            own = [*map(ast.unparse, body), f"{node.name} = {ast.unparse(last.value)}"]
        else:
            maker = deepcopy(node)
            maker.name, maker.decorator_list, maker.returns = f"make_{node.name}", [], None
            maker.args.args = [ast.arg(name) for name in asked]
            call = f"{maker.name}({', '.join(asked)})"
            yields = any(isinstance(part, ast.Yield) for part in ast.walk(node))
            own = [ast.unparse(maker), *([f"{node.name}_steps = {call}"] if yields else [])]
            own.append(f"{node.name} = {f'next({node.name}_steps)' if yields else call}")
        outside = {name for code in own for name in needs(code)} - {*asked, node.name}
        return [*self.closure(path, outside), *self.fixtures(path, owner, asked, seen), *own]


def _is_fixture(node: ast.FunctionDef) -> bool:
    return bool(
        identifiers(part for each in node.decorator_list for part in ast.walk(each)) & {"fixture", "yield_fixture"}
    )


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
