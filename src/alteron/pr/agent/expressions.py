"""Source code that builds a value again. It need not be exact: any input serves, if both commits get the same."""

from __future__ import annotations

import collections
import datetime
import decimal
import enum
import fractions
import inspect
import math
import pathlib
import sys
import uuid
from typing import Any

from .project import Project, public_home

_LONGEST, _MOST_ITEMS, _DEEPEST = 3000, 60, 5
_BY_REPR = {
    **dict.fromkeys((datetime.date, datetime.datetime, datetime.time, datetime.timedelta, datetime.timezone), ""),
    **{decimal.Decimal: "decimal.", fractions.Fraction: "fractions.", uuid.UUID: "uuid."},
}
_ITERATORS = tuple(map(type, (iter([0]), iter((0,)), iter("a"), iter("é"), iter(range(0)))))
_LIBRARIES = "builtins", "collections", "datetime", "decimal", "fractions", "math", "operator", "string"


class InexpressibleError(Exception):
    """A value or a call cannot be written as source code."""


class SourceWriter:
    """A writer of values as source code, which collects in `imports` the modules that the code needs."""

    def __init__(self, project: Project, built: dict[int, tuple[object, Any, dict[str, Any]]] | None = None) -> None:
        """`built` has, by an object's id, the object, and the code and arguments of its `__init__`."""
        self.imports: set[str] = set()
        self._project, self._built = project, built or {}

    def source(self, value: Any, depth: int = _DEEPEST) -> str:
        """Return an expression that builds a value. Raise `InexpressibleError` if it is too large or unknown."""
        if depth == 0 or len(text := self._source(value, depth - 1)) > _LONGEST:
            raise InexpressibleError
        return text

    def _source(self, value: Any, depth: int) -> str:
        kind = type(value)
        if kind is float and not math.isfinite(value):
            return f"float('{value}')"
        if kind in (str, bytes) and str(self._project.root.parent) in repr(value):  # it exists on one side only
            raise InexpressibleError
        if value is None or kind in (bool, int, float, complex, str, bytes, bytearray, range, slice):
            return repr(value)
        if kind in (list, tuple, set, frozenset, dict, collections.OrderedDict, collections.deque):
            return self._container(value, depth)
        if kind in _ITERATORS:
            return f"iter({self.source(value.__reduce__()[1][0], depth)})"
        if kind in _BY_REPR and "<" not in repr(value):
            self.imports.add(kind.__module__)
            return _BY_REPR[kind] + repr(value)
        if issubclass(kind, pathlib.PurePath) and not value.is_absolute():
            self.imports.add("pathlib")
            return f"pathlib.Path({str(value)!r})"
        if issubclass(kind, enum.Enum):
            return f"{self.name(kind)}.{value.name}"
        if kind is getattr(sys.modules.get("numpy"), "ndarray", None) and value.size <= _MOST_ITEMS:
            self.imports.add("numpy")
            return f"numpy.array({self.source(value.tolist(), depth)}, dtype={str(value.dtype)!r})"
        if id(value) in self._built:
            _, code, given = self._built[id(value)]
            return f"{self.name(kind)}({self.arguments(kind.__init__, code, given, 1, depth)})"
        return self.name(value)

    def _container(self, value: Any, depth: int) -> str:
        if len(value) > _MOST_ITEMS:
            raise InexpressibleError
        kind = type(value)
        if issubclass(kind, dict):
            pairs = (f"{self.source(key, depth)}: {self.source(item, depth)}" for key, item in value.items())
            text = "{" + ", ".join(pairs) + "}"
            return text if kind is dict else f"{self.name(kind)}({text})"
        items = [self.source(item, depth) for item in value]
        if kind is tuple:
            return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
        text = f"[{', '.join(sorted(items) if kind in (set, frozenset) else items)}]"
        return text if kind is list else f"{self.name(kind)}({text})"

    def name(self, thing: Any) -> str:
        """Return the dotted name of a public class or function of the project or of a few standard modules.

        Raise `InexpressibleError` for anything else.
        """
        module = public_home(thing) if inspect.isclass(thing) or inspect.isroutine(thing) else None
        if module is None or not (module in _LIBRARIES or self._project.home(thing)):
            raise InexpressibleError
        if module == "builtins":
            return str(thing.__qualname__)
        self.imports.add(module)
        return f"{module}.{thing.__qualname__}"

    def arguments(self, function: Any, code: Any, given: dict[str, Any], skip: int, depth: int = _DEEPEST) -> str:
        """Return the source code of a running call's arguments, whose values are in `given`.

        The first `skip`, the defaults, and options that cannot be written are left out.
        """
        function = inspect.unwrap(function)
        if getattr(function, "__code__", None) is not code:
            raise InexpressibleError
        parameters = list(inspect.signature(function).parameters.values())[skip:]
        spread = any(each.kind == each.VAR_POSITIONAL and given[each.name] for each in parameters)
        positional, named = [], {}
        for each in parameters:
            value, is_either = given[each.name], each.kind == each.POSITIONAL_OR_KEYWORD
            if each.kind == each.VAR_POSITIONAL:
                positional += [self.source(item, depth) for item in value]
            elif each.kind == each.VAR_KEYWORD:
                named.update(value)
            elif each.kind == each.POSITIONAL_ONLY or (is_either and (spread or each.default is each.empty)):
                positional.append(self.source(value, depth))
            elif value is not each.default:
                named[each.name] = value
        written = {name: self.optional(value, depth) for name, value in named.items() if name.isidentifier()}
        return ", ".join([*positional, *(f"{name}={text}" for name, text in written.items() if text)])

    def optional(self, value: Any, depth: int = _DEEPEST) -> str | None:
        """Return an expression that builds a value, or None if it cannot be written."""
        try:
            return self.source(value, depth)
        except (InexpressibleError, ValueError):  # Python refuses to write a huge integer
            return None
