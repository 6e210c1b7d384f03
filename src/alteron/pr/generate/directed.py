"""Tests that follow a risk signal: a call that works, changed into one that the signal puts at risk."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace

from alteron.pr.change.signals import Signal
from alteron.pr.execute.program import Program
from alteron.pr.execute.replies import Callee
from alteron.pr.generate.edits import ProgramEdit, arguments_of, by_position, calls_in, keywords_of, rewritten
from alteron.pr.generate.values import Values

_DRAWS = 3


def directed(program: Program, callees: Mapping[str, Callee], signal: Signal, values: Values) -> Iterator[Program]:
    """Yield variants of a test in which a call of the signal's function is made in the way that is at risk.

    One may pass a moved parameter by position, or leave out one whose default changed.
    """
    for at, call, callee in calls_in(program, callees):
        if signal.origin in callee.origins and not any(isinstance(each, ast.Starred) for each in call.args):
            for code in dict.fromkeys(code for _ in range(_DRAWS) for code in _at_risk(call, callee, signal, values)):
                edit = ProgramEdit(at, call, code, signal.risk.replace("-", " "), values.imports(code))
                yield replace(edit.apply(program), signal=signal)


def _at_risk(call: ast.Call, callee: Callee, signal: Signal, values: Values) -> Iterator[str]:
    if signal.risk == "kwargs-swallowed":
        yield rewritten(call, call.args, {**keywords_of(call), "misspelt_option": "True"})
    parameter = next((each for each in callee.parameters if each.name == signal.subject), None)
    if parameter is None or parameter.kind in ("*", "**"):
        return
    given = arguments_of(call, callee)
    before = call.args[: callee.parameters.index(parameter)]
    rest = dict(list(given.items())[len(before) :])
    if signal.risk in ("parameter-moved", "parameter-removed") and (
        code := by_position(call, callee, parameter, values)
    ):
        yield code
    if signal.risk == "parameter-removed" and parameter.kind != "positional":
        yield rewritten(call, before, {**rest, parameter.name: given.get(parameter.name) or values.of(parameter)})
    if signal.risk in ("default-changed", "parameter-required") and parameter.optional:
        yield rewritten(call, before, {name: value for name, value in rest.items() if name != parameter.name})
