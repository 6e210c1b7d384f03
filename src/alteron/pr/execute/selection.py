"""Which of a project's tests run first: those measured to call a changed function, then those that seem likely to."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from fnmatch import fnmatch
from math import log
from posixpath import basename, commonpath

from alteron.pr.change.definitions import Definition
from alteron.pr.change.impact import Impact
from alteron.pr.change.roles import TEST_FILE
from alteron.pr.change.tree import Tree
from alteron.pr.execute.coverage import Coverage
from alteron.pr.execute.replies import file_of

_MEASURED, _NEAR, _FAR = 100, 4, 1
_MOST_TRACED_UP = 40  # changed functions whose callers are looked for


def tests_in(tree: Tree, path: str) -> Iterator[tuple[str, Definition]]:
    """Yield the id and the definition of each test function in a file."""
    for each in tree.definitions(path).values():
        if each.name.startswith("test"):
            yield f"{path}::{each.qualname.replace('.', '::')}", each


def edited_tests(impact: Impact) -> dict[str, Definition]:
    """Return, by id, the test functions that the head has added or changed."""
    found: dict[str, Definition] = {}
    for path in filter(impact.trees["head"].tests.__contains__, impact.changed_tests):
        old, new = (dict(tests_in(tree, path)) for tree in impact.trees.values())
        found |= {name: each for name, each in new.items() if name not in old or _code(old[name]) != _code(each)}
    return found


def _code(test: Definition) -> list[str]:
    return list(map(ast.dump, test.nodes))


def test_files(tree: Tree) -> list[str]:
    """Return the files in which pytest looks for tests, by the usual names or by the project's `python_files`."""
    named = re.search(r"(?m)^python_files *=\s*(\[[^\]]*|.*(\n[ \t]+\S.*)*)", tree.pytest_settings)
    patterns = re.findall(r"[\w*?/-]+\.py", named[1]) if named else []
    return [
        path for path in tree.tests if TEST_FILE.fullmatch(path) or any(fnmatch(basename(path), it) for it in patterns)
    ]


class TestSelection:
    """The order in which to run the base's tests for one change."""

    def __init__(self, impact: Impact, coverage: Coverage) -> None:
        self._impact, functions = impact, [each.latest for each in impact.functions.values()]
        self._hits = coverage.hits({f"{each.path}::{each.name}" for each in functions})
        changed = list(impact.functions.values())[:_MOST_TRACED_UP]
        above = [caller for each in changed for caller in impact.above(each)]
        self._weights = {name: _FAR for each in above for name in (each.name, each.owner)}
        self._weights |= {name: _NEAR for each in functions for name in (each.name, each.owner)}
        self._weights |= {origin.rpartition(":")[2]: _NEAR for origin in impact.classes}

    def relevance(self, tree: Tree, files: Collection[str]) -> dict[str, int]:
        """Return a number for each test function in some files: the higher, the likelier it is to reach the change.

        It is 0 for one that names nothing near the change, and less for one that was measured not to reach it.
        """
        found = {name: _MEASURED * hits or -1 for name, hits in self._hits.items() if file_of(name) in files}
        for name, test in (each for path in files for each in tests_in(tree, path)):
            found.setdefault(name, sum({self._weights[each] for each in test.uses & self._weights.keys()}))
        return found

    def files(self, tree: Tree) -> list[str]:
        """Return the test files, with those first that are measured to be nearest, or seem so by their words."""
        paths, by_file = test_files(tree), defaultdict(list)
        for name, hits in self._hits.items():
            by_file[file_of(name)].append(hits)
        named = {path: tree.words(path) & self._weights.keys() for path in paths}
        commonness = Counter(name for names in named.values() for name in names)
        changed = self._impact.modules or self._impact.paths
        stems = {basename(path).removesuffix(".py").strip("_").lower() for path in changed} - {""}
        folders = {path.rpartition("/")[0] for path in changed}

        def score(path: str) -> float:
            by_words = sum(self._weights[name] * log(1 + len(paths) / commonness[name]) for name in sorted(named[path]))
            is_namesake = not stems.isdisjoint([basename(path)[:-3].lower().partition("_")[2], basename(path)[:-8]])
            nearness = max((len(commonpath([path, each]).split("/")) for each in folders), default=0)
            guess = min(by_words, 30) + 30 * (is_namesake + (path in self._impact.changed_tests)) + 3 * nearness
            hits = by_file.get(path, [])
            if any(hits):
                return guess + _MEASURED * max(hits)
            return guess / 4 if len(hits) >= tree.text(path).count("def test") else guess

        return sorted(paths, key=lambda path: -score(path))
