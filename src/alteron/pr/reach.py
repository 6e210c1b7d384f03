"""Which changed lines the tests have run."""

from collections.abc import Iterable, Iterator, Mapping

from alteron.pr.change.impact import SIDES, Changed, Impact, Side
from alteron.pr.execute.replies import Arc

Line = tuple[Side, str, int]
"""The first line of a changed statement."""


class Reach:
    def __init__(self, impact: Impact) -> None:
        self.reached: set[Line] = set()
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

    def lines(self, arcs: Mapping[Side, Iterable[Arc]]) -> frozenset[Line]:
        ran = ((side, file, line) for side in arcs for file, _, line in arcs[side])
        return frozenset(self._statements[line] for line in ran if line in self._statements)

    def entered(self, arcs: Mapping[Side, Iterable[Arc]]) -> frozenset[str]:
        """The changed functions that ran, if only in part."""
        return self.functions((side, file, line) for side in arcs for file, _, line in arcs[side])

    def functions(self, lines: Iterable[Line]) -> frozenset[str]:
        return frozenset(self._functions[line] for line in lines if line in self._functions)

    def missed(self, changed: Changed) -> Iterator[Line]:
        """On the head, or on the base where lines were only deleted."""
        side = SIDES[bool(changed.steps["head"])]
        lines = sorted(set(self.of_function[changed.origin]))
        return (line for line in lines if line[0] == side and line not in self.reached)
