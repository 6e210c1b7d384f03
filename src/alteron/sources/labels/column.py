"""A column of labels, and the lists and objects in its cells."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from alteron.errors import AlteronError
from alteron.sources.rows import Converted, RawTable
from alteron.task.task import Shape
from alteron.task.tasks import TASKS

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++\.?\d*+""")
_NUMPY_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern})\s*+)++\]")


class OtherTaskError(AlteronError):
    """The labels can only be those of another task, whose answers have this `shape`."""

    def __init__(self, message: str, shape: Shape) -> None:
        super().__init__(message)
        self.shape = shape


def task_flag(shape: Shape) -> str:
    """Return the flag that chooses the task whose answers have this shape, as in "--task score"."""
    return f"--task {next(name for name, task in TASKS.items() if task.shape == shape)}"


@dataclass(frozen=True)
class LabelColumn:
    """One column of a table, with a cell for each row."""

    table: RawTable
    position: int

    @property
    def name(self) -> str:
        """Its name in the header."""
        return self.table.header[self.position]

    @cached_property
    def values(self) -> list[Any]:
        """Each cell as a list, a dict or else a string. That of a row which its annotator refused is empty."""
        refused = self.table.refused
        return ["" if number in refused else decode(cells[self.position]) for number, cells in self.table.rows]

    def place(self, at: int) -> str:
        """Return the file, the line and the column of the value at an index, to start a message."""
        return f"{self.table.path}, {self.table.unit} {self.table.rows[at][0]}: {self.name!r}"

    @contextmanager
    def reading(self, at: int, fix: str) -> Iterator[None]:
        """Turn a ValueError or a TypeError about the value at an index into an error that names its place."""
        try:
            yield
        except (ValueError, TypeError) as error:
            raise AlteronError(f"{self.place(at)}: {error}. {fix}") from error


def decode(cell: str) -> Any:
    """Return the list or the dict that a cell holds, or spells as JSON, Python or NumPy would. Otherwise, the cell."""
    if isinstance(cell, Converted) and not isinstance(cell.value, str):
        return _plain(cell.value)
    text = cell.strip()
    if not text.startswith(("[", "{", "(")):
        return cell
    if _NUMPY_LIST.fullmatch(text):  # without commas, Python would read ['a' 'b'] as ['ab']
        text = f"[{','.join(_ITEM.findall(text))}]"
    for parse in json.loads, ast.literal_eval:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError), warnings.catch_warnings(action="ignore"):
            if isinstance(value := _plain(parse(text)), list | dict):
                return value
    return cell


def _plain(value: Any) -> Any:
    """Return a value with lists in place of any arrays, tuples and sets."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    is_list = isinstance(value, Sequence | set | frozenset) and not isinstance(value, str | bytes)
    return [_plain(each) for each in value] if is_list else value
