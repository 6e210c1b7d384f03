"""Which changed lines the tests have run."""

import ast
from collections.abc import Iterable, Iterator, Mapping

from alteron.pr.change.impact import ChangedFunction, Impact, Side
from alteron.pr.execute.replies import Arc

Line = tuple[Side, str, int]
"""A commit, a file and a line's number. A changed statement goes by its first line."""


class LineReach:
    """The changed statements of each changed function, and the set of those that tests have run so far."""

    def __init__(self, impact: Impact) -> None:
        self.reached: set[Line] = set()
        self.run_functions: set[str] = set()
        """The origins of the changed functions that tests have entered."""
        self.raising: set[Line] = set()
        """The changed statements that only raise an error."""
        self.of_function: dict[str, list[Line]] = {origin: [] for origin in impact.functions}
        self._statements: dict[Line, Line] = {}
        self._functions: dict[Line, str] = {}
        for origin, changed in impact.functions.items():
            for side, version in changed.versions.items():
                spanned = (line for first, last in version.spans for line in range(first, last + 1))
                self._functions |= {(side, version.path, line): origin for line in spanned}
                for step in changed.steps[side]:
                    first = side, version.path, step.lines[0]
                    self._statements |= {(side, version.path, line): first for line in step.lines}
                    self.of_function[origin].append(first)
                    if isinstance(step.node, ast.Raise):
                        self.raising.add(first)

    def add(self, arcs: Mapping[Side, Iterable[Arc]]) -> None:
        """Count what some traces ran as reached."""
        self.reached |= self.lines(arcs)
        self.run_functions |= self.entered(arcs)

    def lines(self, arcs: Mapping[Side, Iterable[Arc]]) -> frozenset[Line]:
        """Return the first line of each changed statement that these traces ran. `reached` is not updated."""
        ran = ((side, file, line) for side in arcs for file, _, line in arcs[side])
        return frozenset(self._statements[line] for line in ran if line in self._statements)

    def entered(self, arcs: Mapping[Side, Iterable[Arc]]) -> frozenset[str]:
        """Return the origins of the changed functions that these traces ran, even if no changed line of them."""
        return self.functions((side, file, line) for side in arcs for file, _, line in arcs[side])

    def functions(self, lines: Iterable[Line]) -> frozenset[str]:
        """Return the origins of the changed functions in which these lines lie."""
        return frozenset(self._functions[line] for line in lines if line in self._functions)

    def missed(self, changed: ChangedFunction) -> Iterator[Line]:
        """Yield, in order, the first line of each of a function's changed statements that no test has run.

        They are the head's lines, or the base's where lines were only deleted.
        """
        lines = sorted(set(self.of_function[changed.origin]))
        return (line for line in lines if line[0] == changed.counted_side and line not in self.reached)
