"""A difference with the part of the change that its test ran, and a ruling on it."""

import re
from dataclasses import dataclass
from typing import Literal

from alteron.pr.change.definitions import Definition
from alteron.pr.change.impact import Impact, bound
from alteron.pr.differences import DifferenceKind, OutcomeDifference
from alteron.pr.execute.program import arcs_of
from alteron.pr.reach import Line, LineReach

VALUES: tuple[DifferenceKind, ...] = "result", "output", "argument"


@dataclass(frozen=True)
class Ruling:
    """The verdict on one difference, which is a regression, intended or tolerated, with the reason."""

    verdict: Literal["regression", "intended", "tolerated"]
    reason: str
    is_settled: bool = True
    """Otherwise it rests on a reading of the stated intent, which an LLM may read better."""


class DifferenceCase:
    """One difference as the rules see it: with the changed lines and functions that its test ran, and their names."""

    def __init__(self, difference: OutcomeDifference, reach: LineReach, impact: Impact) -> None:
        trial, final = difference.trial, difference.trial.program.final
        self.difference, self.signal = difference, trial.program.signal
        self.lines, self.entered = reach.lines(arcs_of(trial)), reach.entered(arcs_of(trial))
        self.functions = reach.functions(self.lines) or self.entered
        self.ran = [impact.functions[origin] for origin in sorted(self.functions)]
        used = set(re.findall(r"\w+", f"{final} {difference.expression}"))
        values = {name for steps in impact.modules.values() for step in steps for name, _ in bound(step)}
        called = {each.name for each in impact.defined["base"].values() if f"{each.name}(" in final}
        self.names = [*(name for each in self.ran for name in names_of(each.latest)), *sorted((values | called) & used)]
        """The names by which a sentence may refer to what changed here."""
        self.names += [name for each in self.ran for step in each.context for name, _ in bound(step)]

    @property
    def withdrawn(self) -> list[str]:
        """The names that the head no longer has, or no longer takes, as the difference or its signal shows."""
        difference, error = self.difference, self.difference.new_error
        names = [difference.subject if difference.kind == "lost" else "", self.signal.subject if self.signal else ""]
        if error and not error.deliberate:
            names += re.findall(r"(?:attribute|argument|import name|named) '(?:[\w.]+\.)?(\w+)'", error.message)
        return list(filter(None, names))

    @property
    def raised_at(self) -> set[Line]:
        """The line of the head's `raise` statement that made the error, as a set; empty if none did."""
        error = self.difference.new_error
        return {("head", *error.places[-1])} if error and error.deliberate else set()


def names_of(definition: Definition) -> list[str]:
    """Return the names by which a sentence may refer to a function: its own, unless `__init__`, and its classes'."""
    classes = list(filter(None, definition.owner.split(".")))
    return classes if definition.name == "__init__" else [definition.name, *classes]
