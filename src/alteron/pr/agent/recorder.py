"""Writes down the calls by which a test comes to a changed function."""

from __future__ import annotations

import inspect
from collections import Counter
from contextlib import suppress
from types import FrameType
from typing import Any

from .expressions import SourceWriter
from .project import SPECIAL, Project, is_private

_A_TEST, _IN_ALL, _MOST_OBJECTS = 6, 300, 3000
_NEAREST = 2  # public callers; the one that the test itself called comes on top
_CONSTRUCTORS = "__init__", "__new__"


class CallRecorder:
    """A listener for a tracer, which writes as source code the public calls under way as a changed function starts."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._changed_classes = set(project.settings["classes"])
        self._is_changed: dict[type, bool] = {}
        self._totals: Counter[int] = Counter()
        self.reset()

    def reset(self) -> None:
        """Forget the last test's calls and objects, before the next test."""
        self.calls: dict[str, dict[str, Any]] = {}
        self.built_changed_class = False
        self._built: dict[int, tuple[object, Any, dict[str, Any]]] = {}
        self._counts: Counter[int] = Counter()

    def note_object(self, frame: FrameType) -> None:
        """Remember the arguments of an `__init__`, so that its object can be built again."""
        if len(self._built) < _MOST_OBJECTS:
            given = dict(frame.f_locals)
            instance = given.get(frame.f_code.co_varnames[0])
            self._built.setdefault(id(instance), (instance, frame.f_code, given))
            kind = type(instance)
            if kind not in self._is_changed:
                self._is_changed[kind] = not self._changed_classes.isdisjoint(map(self._project.origin, kind.__mro__))
            self.built_changed_class |= self._is_changed[kind]

    def note_callers(self, frame: FrameType) -> None:
        """Write down the nearest public calls that led to a changed function, itself included, and the outermost."""
        key = id(frame.f_code)
        if self._counts[key] >= _A_TEST or self._totals[key] >= _IN_ALL:
            return
        self._counts[key] += 1
        self._totals[key] += 1
        public, caller = [], frame
        while caller.f_back:
            name = caller.f_code.co_name
            is_called = not name.endswith("__") or name in _CONSTRUCTORS or SPECIAL.fullmatch(name)
            if self._project.file(caller.f_code.co_filename) and is_called and not is_private(name):
                public.append(caller)
            caller = caller.f_back
        for each in [*public[:_NEAREST], *public[_NEAREST:][-1:]]:
            with suppress(Exception):  # an error in here would be raised in the project's test
                self._write(each)

    def _write(self, frame: FrameType) -> None:
        """Add a running call to `calls`, as source code with its set-up."""
        writer, code, given = SourceWriter(self._project, self._built), frame.f_code, frame.f_locals
        name, setup = code.co_name, []
        function: Any = frame.f_globals.get(name)
        if getattr(inspect.unwrap(function), "__code__", None) is code:
            call = f"{writer.name(function)}({writer.arguments(function, code, given, 0)})"
        elif inspect.isclass(receiver := given[code.co_varnames[0]]):
            function = inspect.getattr_static(receiver, name).__func__
            member = "" if name == "__new__" else f".{name}"
            call = f"{writer.name(receiver)}{member}({writer.arguments(function, code, given, 1)})"
        elif name == "__init__":
            function, call = type(receiver), writer.source(receiver)
        else:
            function = getattr(type(receiver), name)
            setup, call = [f"instance = {writer.source(receiver)}"], f"instance.{name}"
            if callable(function):
                call += f"({writer.arguments(function, code, given, 1)})"
        qualname = getattr(function, "__qualname__", None) or f"{type(receiver).__qualname__}.{name}"
        origin = f"{self._project.file(code.co_filename)}::{qualname}"
        self.calls["\n".join([*setup, call])] = {"setup": [*writer.needs, *setup], "call": call, "origin": origin}
