"""A generated test: some statements, and an expression whose result is compared."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from alteron.pr.change.impact import Side
from alteron.pr.change.signals import Signal
from alteron.pr.execute.replies import Arc, Outcome
from alteron.pr.execute.workers import WorkerPair

PICKLED = "pickled on the base"
"""The mutation that makes a test load an object which the base has stored."""

_MUTABLE = ast.List | ast.Dict | ast.Set


@dataclass(frozen=True)
class Program:
    """One generated test: set-up statements, and a last expression whose result is compared.

    Two are equal if their code is.
    """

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
        """The set-up and the last expression as one text, a statement to a line."""
        return "\n".join([*self.setup, self.final])

    @cached_property
    def _last(self) -> tuple[str, list[str]]:
        """The last statement, which binds `result`, and the variables that it reads.

        A list, dict or set that is passed gets a name, so that what the call does to it can be seen.
        """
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
        """The statements that the agent runs: the set-up, and then one that binds the last expression to `result`."""
        return [*self.setup, self._last[0]]

    def job(self, seconds: float, describe: bool = False, only: str = "") -> dict[str, object]:
        """Return the job that has a worker run this test, for at most `seconds`.

        `describe` asks for its callees and pickles too, and `only` for one expression's value in place of all that can
        be seen.
        """
        asked = {"seconds": seconds, "describe": describe, "only": only}
        return {"do": "run", "statements": self.statements, "variables": self._last[1], **asked}

    def edited(self, at: int, code: str, mutation: str = "", needs: tuple[str, ...] = ()) -> Self:
        """Return a copy with other code in place of statement `at` or, past the last, of the expression.

        `needs` go in front, and a `mutation` is added to its list of them.
        """
        *setup, final = (code if place == at else old for place, old in enumerate([*self.setup, self.final]))
        setup[:0] = [line for line in needs if line not in setup]
        mutations = (*self.mutations, mutation) if mutation else self.mutations
        shows_intent = self.shows_intent and not mutation
        return replace(self, setup=tuple(setup), final=final, mutations=mutations, shows_intent=shows_intent)

    def trees(self) -> Iterator[tuple[int, ast.Module]]:
        """Yield the index and the syntax tree of each set-up statement, and then of the last expression."""
        return enumerate(map(ast.parse, [*self.setup, self.final]))


@dataclass(frozen=True, eq=False)
class ProgramTrial:
    """One generated test with its outcome on the base and on the head."""

    program: Program
    base: Outcome
    head: Outcome


def run_programs(workers: WorkerPair, programs: Sequence[Program], seconds: float) -> list[ProgramTrial]:
    """Run each program on both commits, for at most `seconds`, and return the trials in the same order."""
    outcomes = workers.run([program.job(seconds) for program in programs])
    return [ProgramTrial(program, *both) for program, both in zip(programs, outcomes, strict=True)]


def arcs_of(trial: ProgramTrial) -> dict[Side, frozenset[Arc]]:
    """Return the steps from line to line that a test took through the changed functions, on each commit."""
    return {"base": trial.base.arcs, "head": trial.head.arcs}


def is_sound(trial: ProgramTrial) -> bool:
    """Tell whether the base took a test's input, or refused it on purpose."""
    return trial.base.succeeded or bool(trial.base.error and trial.base.error.deliberate)
