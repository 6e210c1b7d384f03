"""Which functions a test calls, which lines of the changed ones it runs, and how much work that is."""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Callable
from math import inf
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from .project import Project

PATIENCE = 4
"""The seconds on the clock that a second of work may take."""
CHILDREN = "ALTERON_TRACE"
"""The variable that tells the Python programs which a test starts where to find their settings and leave their arcs."""

_CALLS_A_SECOND, _A_TEST = 1_000_000, 0.01
_MOST_EVENTS = 20_000  # a test; a long loop shows nothing new, and tracing would distort its time
_QUIET, _CONSTRUCTOR, _CHANGED = 0, 1, 2  # flags of a function

Arc = tuple[str, int, int]


def work_of(calls: int, seconds: float) -> float:
    """Return the seconds of work in a test, which are the same on a slow or busy machine as on a fast one.

    They are counted in calls of Python functions. Only one that waits, or runs native code, goes by the clock.
    """
    return max(_A_TEST + calls / _CALLS_A_SECOND, seconds / PATIENCE)


class OutOfWorkError(BaseException):
    """A test has made all the calls that it may. The code under test is not meant to catch this."""


class Tracer:
    """A context manager that follows the calls made in its block. Only changed functions are followed line by line."""

    def __init__(self, project: Project) -> None:
        self.on_changed: Callable[[FrameType], None] | None = None
        self.on_constructor: Callable[[FrameType], None] | None = None
        self.on_arc: Callable[[Arc], None] | None = None
        self._project = project
        self._codes: dict[int, tuple[CodeType, str | None, int]] = {}
        self.reset()

    def reset(self, most_work: float = inf) -> None:
        """Forget the last test. The next one raises `OutOfWorkError` once it has done so many seconds of work."""
        self.arcs: set[Arc] = set()
        """A file, a line, and the line that ran next. A function's first line comes after 0."""
        self.called: set[str] = set()
        """Each function of the product that ran, as "file::name" without its class."""
        self.calls, self._most_calls, self._events = 0, most_work * _CALLS_A_SECOND, 0
        self.has_run_out = False
        self._flags: dict[int, int] = {}

    def __enter__(self) -> Tracer:
        threading.settrace(self._hear)
        sys.settrace(self._hear)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)
        threading.settrace(None)

    def _meet(self, code: CodeType) -> int:
        """Note a function that this test has not called before, and return its flags."""
        if id(code) not in self._codes:
            file, flags = self._project.file(code.co_filename), _QUIET
            spans = self._project.settings["spans"].get(file, ())
            if code.co_name == "<module>":
                flags |= _CHANGED if spans and self.on_arc else _QUIET  # a program's main block may have changed
            elif any(first <= code.co_firstlineno <= last for first, last in spans):
                flags |= _CHANGED
            if file and code.co_name == "__init__" and code.co_argcount:
                flags |= _CONSTRUCTOR
            self._codes[id(code)] = code, file, flags  # holding the code keeps its id from being reused
        _, file, flags = self._codes[id(code)]
        if file and not code.co_name.startswith("<"):
            self.called.add(f"{file}::{code.co_name}")
        self._flags[id(code)] = flags
        return flags

    def _hear(self, frame: FrameType, _event: str, _arg: object) -> Any:
        """Count a call, and return the function that traces its lines if it is a changed function's."""
        self.calls += 1
        if self.calls > self._most_calls:
            self._most_calls, self.has_run_out = inf, True
            raise OutOfWorkError
        flags = self._flags.get(id(frame.f_code))
        if flags == _QUIET:
            return None
        flags = flags or self._meet(frame.f_code)
        if flags & _CONSTRUCTOR and self.on_constructor:
            self.on_constructor(frame)
        if not flags & _CHANGED:
            return None
        if self.on_changed:
            self.on_changed(frame)
        return self._follower(frame)

    def _follower(self, frame: FrameType) -> Any:
        file, previous = self._codes[id(frame.f_code)][1] or "", 0
        # Past the limit, a function that this test has not yet been seen in is still worth following.
        if self._events > _MOST_EVENTS:
            self._flags[id(frame.f_code)] &= ~_CHANGED
            self._events -= 200

        def step(frame: FrameType, event: str, _: object) -> Any:
            nonlocal previous
            if event == "line":
                arc = file, previous, frame.f_lineno or 0
                if self.on_arc and arc not in self.arcs:
                    self.on_arc(arc)
                self.arcs.add(arc)
                previous, self._events = arc[-1], self._events + 1
                frame.f_trace_lines = self._events <= _MOST_EVENTS
            return step

        return step


def trace_child() -> None:
    """Trace this whole program, which a test has started, and append each new arc to the test's file at once."""
    settings, arcs = json.loads(os.environ[CHILDREN])
    tracer = Tracer(Project(json.loads(Path(settings).read_bytes())))

    def append(arc: Arc) -> None:
        descriptor = os.open(arcs, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.write(descriptor, json.dumps(arc).encode() + b"\n")
        os.close(descriptor)

    tracer.on_arc = append
    tracer.__enter__()
