"""Which steps of the changed functions run. Other code is left untraced, which keeps it fast."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .project import Project

_MOST_EVENTS = 20_000  # a test; a long loop shows nothing new, and tracing would distort its time


class Tracer:
    """A context manager that records in `arcs` the lines that run in the changed functions during its block."""

    def __init__(self, project: Project, on_call: Callable[[FrameType, str], None] | None = None) -> None:
        """`on_call` hears of every call of the project's code."""
        self.arcs: set[tuple[str, int, int]] = set()
        """A file, a line, and the line that ran next. A function's first line comes after 0."""
        self._project, self._on_call, self._events = project, on_call, 0
        self._codes: dict[int, tuple[CodeType, str | None, bool]] = {}

    def __enter__(self) -> Tracer:
        self.arcs, self._events = set(), 0
        threading.settrace(self._called)
        sys.settrace(self._called)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)

    def _look_up(self, code: CodeType) -> tuple[CodeType, str | None, bool]:
        """Return and cache a code object, its file in the product or None, and whether its lines are traced."""
        file = self._project.file(code.co_filename)
        spans = self._project.settings["spans"].get(file, ())
        watched = code.co_name != "<module>" and any(first <= code.co_firstlineno <= last for first, last in spans)
        self._codes[id(code)] = code, file, watched  # holding the code keeps its id from being reused
        return code, file, watched

    def _called(self, frame: FrameType, _event: str, _arg: object) -> Any:
        """Hear of a call, and return the function that traces its lines if it is a changed function's."""
        _, file, watched = self._codes.get(id(frame.f_code)) or self._look_up(frame.f_code)
        if file is None:
            return None
        if self._on_call:
            self._on_call(frame, file)
        if not watched or self._events > _MOST_EVENTS:
            return None
        previous = 0

        def step(frame: FrameType, event: str, _: object) -> Any:
            nonlocal previous
            if event == "line":
                self.arcs.add((file, previous, frame.f_lineno or 0))
                previous, self._events = frame.f_lineno or 0, self._events + 1
                frame.f_trace_lines = self._events <= _MOST_EVENTS
            return step

        return step
