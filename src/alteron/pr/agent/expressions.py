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
import uuid
from contextlib import suppress
from typing import Any

from .project import Project, public_home

SAMPLE_FILE = (
    "import pathlib",
    "import tempfile",
    "def sample_file(name, text):\n    path = pathlib.Path(tempfile.mkdtemp(), name)\n"
    "    path.write_text(text, 'utf-8')\n    return path",
)
"""The statements that define `sample_file`, which stands for a data file, and has its text where it can be varied."""
LONGEST_FILE = 8000

_LONGEST, _MOST_ITEMS, _MOST_ROWS, _DEEPEST = 10_000, 60, 12, 8
_BY_REPR = {
    **dict.fromkeys((datetime.date, datetime.datetime, datetime.time, datetime.timedelta, datetime.timezone), ""),
    **{decimal.Decimal: "decimal.", fractions.Fraction: "fractions.", uuid.UUID: "uuid."},
}
_ITERATORS = tuple(map(type, (iter([0]), iter((0,)), iter("a"), iter("é"), iter(range(0)))))
_LIBRARIES = "builtins", "collections", "datetime", "decimal", "fractions", "math", "operator", "string"


class InexpressibleError(Exception):
    """A value or a call cannot be written as source code."""


class SourceWriter:
    """A writer of values as source code, which collects in `needs` the statements that must come first."""

    def __init__(self, project: Project, built: dict[int, tuple[object, Any, dict[str, Any]]] | None = None) -> None:
        """`built` has, by an object's id, the object, and the code and arguments of its `__init__`."""
        self.needs: dict[str, None] = {}
        self._project, self._built = project, built or {}

    def source(self, value: Any, depth: int = _DEEPEST) -> str:
        """Return an expression that builds a value. Raise `InexpressibleError` if it is too large or unknown."""
        if depth == 0 or len(text := self._source(value, depth - 1)) > _LONGEST:
            raise InexpressibleError
        if any(repr(secret)[1:-1] in text for secret in self._project.secrets):
            raise InexpressibleError
        return text

    def _source(self, value: Any, depth: int) -> str:
        kind = type(value)
        if kind is float and not math.isfinite(value):
            return f"float('{value}')"
        if (kind is str or isinstance(value, pathlib.Path)) and (file := self._file(value)):
            return file
        if kind in (str, bytes) and str(self._project.root.parent) in repr(value):  # it exists on one side only
            raise InexpressibleError
        if value is None or kind in (bool, int, float, complex, str, bytes, bytearray, range, slice):
            return repr(value)
        if kind in (list, tuple, set, frozenset, dict, collections.OrderedDict, collections.deque):
            return self._container(value, depth)
        if kind in _ITERATORS:
            return f"iter({self.source(value.__reduce__()[1][0], depth)})"
        if kind in _BY_REPR and "<" not in repr(value):
            self._import(kind.__module__)
            return _BY_REPR[kind] + repr(value)
        if issubclass(kind, pathlib.PurePath) and not value.is_absolute():
            self._import("pathlib")
            return f"pathlib.Path({str(value)!r})"
        if issubclass(kind, enum.Enum):
            return f"{self.name(kind)}.{value.name}"
        if kind.__module__.partition(".")[0] in ("numpy", "pandas", "torch") and not callable(value):
            return self._array(value, depth)
        if id(value) in self._built:
            _, code, given = self._built[id(value)]
            return f"{self.name(kind)}({self.arguments(kind.__init__, code, given, 1, depth)})"
        if hasattr(kind, "__getnewargs__"):
            return f"{self.name(kind)}({', '.join(self.source(each, depth) for each in value.__getnewargs__())})"
        return self.name(value)

    def _import(self, module: str) -> None:
        self.needs[f"import {module}"] = None

    def _file(self, path: str | pathlib.Path) -> str | None:
        """Return code for a copy of the small text file at a path, if that is the project's or a test's own."""
        with suppress(OSError, ValueError):
            file = pathlib.Path(path).resolve()
            is_ours = file.is_relative_to(self._project.root.parent) and file.is_file()
            if is_ours and file.stat().st_size <= LONGEST_FILE:
                code = f"sample_file({file.name!r}, {file.read_text('utf-8')!r})"
                self.needs |= dict.fromkeys(SAMPLE_FILE)
                return f"str({code})" if isinstance(path, str) else code
        return None

    def _array(self, value: Any, depth: int) -> str:
        """Return code for an array, a tensor, or the first rows of a DataFrame or a Series."""
        library, name = type(value).__module__.partition(".")[0], type(value).__name__
        self._import(library)
        if name == "DataFrame":
            return f"pandas.DataFrame({self.source(value.head(_MOST_ROWS).to_dict('list'), depth)})"
        if name == "Series":
            return f"pandas.Series({self.source(value.head(_MOST_ROWS).tolist(), depth)}, name={value.name!r})"
        if name == "Timestamp":
            return f"pandas.Timestamp({str(value)!r})"
        if math.prod(getattr(value, "shape", [math.inf])) > _MOST_ITEMS or library == "pandas":
            raise InexpressibleError
        items = self.source(value.tolist(), depth)
        if library == "torch":
            return f"torch.tensor({items}, dtype={value.dtype})"
        return f"numpy.array({items}, dtype={str(value.dtype)!r})" if name == "ndarray" else f"numpy.{name}({items})"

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
        module = public_home(thing) if callable(thing) else None
        if module is None or not (module in _LIBRARIES or self._project.home(thing)):
            raise InexpressibleError
        if module == "builtins":
            return str(thing.__qualname__)
        self._import(module)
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


def written(project: Project, value: Any) -> dict[str, Any] | None:
    """Return a record of the code that builds a value and the statements that it needs, or None if there is none."""
    writer = SourceWriter(project)
    with suppress(Exception):  # reading the value runs the project's code
        return {"code": writer.source(value), "needs": list(writer.needs)}
    return None
