"""Writes down the calls that a test makes to the changed functions, and to the public functions above them."""

from __future__ import annotations

import inspect
from collections import Counter
from contextlib import suppress
from functools import reduce
from importlib import import_module
from types import FrameType
from typing import Any

from .expressions import SourceWriter
from .project import Project

_A_TEST, _IN_ALL, _MOST_OBJECTS = 12, 400, 5000


class CallRecorder:
    """A listener for a tracer, which writes down as source code the calls that a test makes to the target functions."""

    def __init__(self, project: Project, targets: list[dict[str, Any]]) -> None:
        self._project = project
        self._targets = {(target["file"], target["line"]): target for target in targets}
        self._changed_classes = set(project.settings["classes"])
        self._is_changed: dict[type, bool] = {}
        self._totals: Counter[tuple[str, int]] = Counter()
        self.reset()

    def reset(self) -> None:
        """Forget the last test's calls and objects, before the next test."""
        self.calls: list[dict[str, Any]] = []
        self.built_changed_class = False
        self._built: dict[int, tuple[object, Any, dict[str, Any]]] = {}
        self._counts: Counter[tuple[str, int]] = Counter()

    def keep(self) -> list[dict[str, Any]]:
        """Return the current test's calls, and count them towards each function's limit for the whole run.

        Only the calls of tests that mattered are to count.
        """
        self._totals += self._counts
        return self.calls

    def __call__(self, frame: FrameType, file: str) -> None:
        code = frame.f_code
        if code.co_name == "__init__" and code.co_argcount and len(self._built) < _MOST_OBJECTS:
            self._note_object(frame)
        key = file, code.co_firstlineno
        # A generator is "called" again at each item, but then it is no longer on its first line.
        wanted = key in self._targets and frame.f_lineno == code.co_firstlineno
        if wanted and self._counts[key] < _A_TEST and self._totals[key] < _IN_ALL:
            self._counts[key] += 1
            with suppress(Exception):  # an error in here would be raised in the project's test
                self._write(self._targets[key], frame)

    def _note_object(self, frame: FrameType) -> None:
        """Remember the arguments of an `__init__`, so that its object can be built again."""
        given = dict(frame.f_locals)
        instance = given.get(frame.f_code.co_varnames[0])
        self._built.setdefault(id(instance), (instance, frame.f_code, given))
        kind = type(instance)
        if kind not in self._is_changed:
            self._is_changed[kind] = not self._changed_classes.isdisjoint(map(self._project.origin, kind.__mro__))
        self.built_changed_class |= self._is_changed[kind]

    def _write(self, target: dict[str, Any], frame: FrameType) -> None:
        """Add a running call to `calls`, as source code with its set-up."""
        writer, code, given = SourceWriter(self._project, self._built), frame.f_code, frame.f_locals
        setup = []
        if target["kind"] in ("function", "static"):
            function: Any = reduce(getattr, target["name"].split("."), import_module(target["module"]))
            writer.imports.add(target["module"])
            skip = 1 if inspect.ismethod(function) else 0
            arguments = writer.arguments(getattr(function, "__func__", function), code, given, skip)
            call = f"{target['module']}.{target['name']}({arguments})"
        else:
            receiver = given[code.co_varnames[0]]
            call = writer.source(receiver)
            if code.co_name != "__init__":
                setup, call = [f"instance = {call}"], f"instance.{code.co_name}"
            if code.co_name != "__init__" and target["kind"] == "method":
                call += f"({writer.arguments(getattr(type(receiver), code.co_name), code, given, 1)})"
        self.calls.append({"setup": [*(f"import {name}" for name in sorted(writer.imports)), *setup], "call": call})
