"""A generated test: some statements, and an expression whose result is compared."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from alteron.pr.change.impact import Side
from alteron.pr.change.signals import Signal
from alteron.pr.execute.replies import Arc, Outcome

PICKLED = "pickled on the base"
"""The mutation that makes a test load an object which the base has stored."""

_MUTABLE = ast.List | ast.Dict | ast.Set


@dataclass(frozen=True)
class Program:
    """Two are equal if their code is."""

    setup: tuple[str, ...]
    final: str
    source: str = field(compare=False)
    """Where it came from, such as a test's id."""
    mutations: tuple[str, ...] = field(default=(), compare=False)
    signal: Signal | None = field(default=None, compare=False)
    """The lead that it follows."""
    entry: str = field(default="", compare=False)
    """The oracle entry that it was written for, if for one in particular."""
    shows_intent: bool = field(default=False, compare=False)
    """It is what a test or a doctest that the head changed does, unmutated."""
    about: str = field(default="", compare=False)
    """The constant or the module that it looks at, if no function."""
    module: str = field(default="", compare=False)
    """The module that it imports, if that is all that it does."""

    @property
    def code(self) -> str:
        return "\n".join([*self.setup, self.final])

    @cached_property
    def _last(self) -> tuple[str, list[str]]:
        """A list or dict that is passed gets a name, so that what the call does to it can be seen."""
        final = ast.parse(self.final, mode="eval").body
        lines = []
        for at, argument in enumerate([*final.args, *final.keywords] if isinstance(final, ast.Call) else []):
            assert isinstance(final, ast.Call)
            value = argument.value if isinstance(argument, ast.keyword) else argument
            if isinstance(value, _MUTABLE):
                lines.append(f"argument_{at + 1} = {ast.unparse(value)}")
                if isinstance(argument, ast.keyword):
                    argument.value = ast.Name(f"argument_{at + 1}")
                else:
                    final.args[at] = ast.Name(f"argument_{at + 1}")
        names = (node.id for node in ast.walk(final) if isinstance(node, ast.Name) and node.id != "result")
        return "\n".join([*lines, f"result = {ast.unparse(final)}"]), list(dict.fromkeys(names))

    @property
    def statements(self) -> list[str]:
        return [*self.setup, self._last[0]]

    def job(self, seconds: float, describe: bool = False, only: str = "") -> dict[str, object]:
        asked = {"seconds": seconds, "describe": describe, "only": only}
        return {"do": "run", "statements": self.statements, "variables": self._last[1], **asked}

    def edited(self, at: int, code: str, mutation: str = "", needs: tuple[str, ...] = ()) -> Self:
        """With other code in place of a statement or, past the last, of the expression. `needs` go in front."""
        *setup, final = (code if place == at else old for place, old in enumerate([*self.setup, self.final]))
        setup[:0] = [line for line in needs if line not in setup]
        mutations = (*self.mutations, mutation) if mutation else self.mutations
        shows_intent = self.shows_intent and not mutation
        return replace(self, setup=tuple(setup), final=final, mutations=mutations, shows_intent=shows_intent)

    def trees(self) -> Iterator[tuple[int, ast.Module]]:
        return enumerate(map(ast.parse, [*self.setup, self.final]))


@dataclass(frozen=True, eq=False)
class Trial:
    program: Program
    base: Outcome
    head: Outcome


def arcs_of(trial: Trial) -> dict[Side, frozenset[Arc]]:
    return {"base": trial.base.arcs, "head": trial.head.arcs}


def is_sound(trial: Trial) -> bool:
    """The base took the input, or refused it on purpose."""
    return trial.base.succeeded or bool(trial.base.error and trial.base.error.deliberate)
