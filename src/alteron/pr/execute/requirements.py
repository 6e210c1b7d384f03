"""What a commit needs installed: to run, and to run its tests."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from posixpath import dirname, join, normpath

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from alteron.pr.change.tree import Tree

_LISTS = re.compile(
    r"([^/]*/)?[^/]*requirements[^/]*(/[^/]*)?\.(txt|in)|pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile"
)
_IMPORTED_AS = {
    "PIL": "pillow",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
# Plug-ins that tests use without importing them.
_PLUGINS = "pytest-asyncio", "pytest-benchmark", "pytest-mock"


@dataclass(frozen=True)
class Requirements:
    needed: tuple[str, ...]
    for_tests: tuple[str, ...]


def is_buildable(tree: Tree) -> bool:
    """A pyproject.toml may hold no more than the settings of tools."""
    return "setup.py" in tree.files or "build-system" in tree.pyproject


def lists_requirements(path: str) -> bool:
    return bool(_LISTS.fullmatch(path))


def read_requirements(tree: Tree, from_wheel: Iterable[str]) -> Requirements:
    declared = _parsed(from_wheel) or _parsed(tree.pyproject.get("project", {}).get("dependencies", []))
    needed = [each for each in declared if not each.marker or each.marker.evaluate({"extra": ""})]
    needed = needed or list(_of_file(tree, "requirements.txt", set()))
    # A name is installed only if the project lists it somewhere: an import alone could name a stranger's package.
    words = (
        word for path in filter(lists_requirements, tree.files) for word in re.findall(r"[\w.-]+", tree.text(path))
    )
    listed = {canonicalize_name(word) for word in words}
    wanted = {canonicalize_name(_IMPORTED_AS.get(name, name)) for name in _imported(tree)} | set(_PLUGINS)
    rest = (wanted & listed) - {canonicalize_name(each.name) for each in needed} - {"pytest"}
    return Requirements(tuple(sorted(set(map(str, needed)))), tuple(sorted(rest)))


def _parsed(lines: Iterable[str]) -> list[Requirement]:
    found = []
    for line in lines:
        try:
            found.append(Requirement(re.sub(r"(^|\s)(#|--|\\).*", "", line).strip()))
        except InvalidRequirement:  # an option, or the project's own folder
            continue
    return found


def _of_file(tree: Tree, path: str, seen: set[str]) -> Iterator[Requirement]:
    seen.add(path)
    yield from _parsed(tree.text(path).splitlines())
    for name in re.findall(r"(?m)^(?:-r|--requirement)[ =]*(\S+)", tree.text(path)):
        if (included := normpath(join(dirname(path), name))) not in seen:
            yield from _of_file(tree, included, seen)


def _imported(tree: Tree) -> set[str]:
    names = set()
    for path in tree.tests:
        for node in ast.walk(tree.parsed(path) or ast.Pass()):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    own = {part.removesuffix(".py") for path in (*tree.product, *tree.tests) for part in path.split("/")}
    return {name.partition(".")[0] for name in names} - own - sys.stdlib_module_names
