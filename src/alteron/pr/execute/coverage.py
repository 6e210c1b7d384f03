"""Which functions each of a project's tests was seen to call, kept between runs."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress

from alteron.pr.change.tree import Tree
from alteron.pr.execute.replies import TestResult, function_of
from alteron.storage.cache_folder import cache_folder
from alteron.storage.folders import replace_file
from alteron.storage.hashing import hash_value


class Coverage:
    """The functions, as "file::name", that each test function called when it last passed, on whatever commit.

    It only decides which tests run first, so an entry that is out of date costs time and can clear nothing.
    """

    def __init__(self, tree: Tree) -> None:
        project = tree.packages or sorted(tree.modules)
        self._file = cache_folder() / "pr" / "coverage" / f"{hash_value(project)[:20]}.json"
        self._numbers: dict[str, int] = {}
        self._tests: dict[str, list[int]] = {}
        with suppress(OSError, ValueError):
            self._numbers, self._tests = json.loads(self._file.read_bytes())

    def hits(self, functions: Collection[str]) -> dict[str, int]:
        """Return, for every test function that has been measured, how many of these functions it calls."""
        wanted = {self._numbers[each] for each in functions if each in self._numbers}
        return {test: len(wanted.intersection(called)) for test, called in self._tests.items()}

    def keep(self, results: Iterable[TestResult]) -> None:
        """Store what the tests that passed have called, in place of what was known of them."""
        measured: dict[str, set[int]] = {}
        for result in results:
            if result.status == "passed":
                numbers = (self._numbers.setdefault(each, len(self._numbers)) for each in result.called)
                measured.setdefault(function_of(result.id), set()).update(numbers)
        self._tests |= {test: sorted(called) for test, called in measured.items()}
        self._file.parent.mkdir(parents=True, exist_ok=True)
        replace_file(self._file, json.dumps([self._numbers, self._tests], separators=(",", ":")).encode())
