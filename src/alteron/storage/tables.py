"""CSV files whose columns are the fields of a dataclass."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import MISSING, fields
from functools import cache
from operator import attrgetter, call, itemgetter
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError

from alteron.errors import AlteronError, excerpt

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")

# A spreadsheet runs a cell that starts like a formula unless an apostrophe leads it. Text that already has
# apostrophes there gets one more, so that reading can always take exactly one off.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(2**31 - 1)  # the default refuses a cell of 128 KB; sources state their own limit


def _escape_formulas(values: Iterable[object]) -> list[object]:
    """Return the values, with an apostrophe before each text that a spreadsheet would run as a formula."""
    return ["'" + value if isinstance(value, str) and _FORMULA.match(value) else value for value in values]


def cell_text(cell: str) -> str:
    """Return a cell's text without the apostrophe that writing puts before anything that looks like a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _mapping_prefixes(kind: type[Row]) -> dict[str, str]:
    """Return the fields that hold a mapping, each with the prefix under which its keys become columns."""
    return {field.name: field.metadata["prefix"] for field in fields(kind) if "prefix" in field.metadata}


@contextmanager
def table_writer(
    path: Path, kind: type[Row], without: Iterable[str] = (), line_end: str = "\r\n"
) -> Iterator[Callable[[Iterable[Row]], None]]:
    """Open a new CSV file, and yield a function that appends rows of the dataclass `kind` to it.

    Each field is a column, except those in `without`, which need defaults so that the file can be read back. A field
    with a "prefix" in its metadata holds a mapping, and gives a column for each key that it has in the first row.
    """
    prefixes = _mapping_prefixes(kind)
    left_out = {*without, *prefixes}
    columns = [field.name for field in fields(kind) if field.name not in left_out]
    values = attrgetter(*columns)
    keys: list[tuple[str, str]] | None = None

    def append(rows: Iterable[Row]) -> None:
        nonlocal keys
        for row in rows:
            if keys is None:
                keys = [(name, key) for name in prefixes for key in getattr(row, name)]
                writer.writerow([*columns, *(prefixes[name] + key for name, key in keys)])
            mapped_cells = [getattr(row, name)[key] for name, key in keys] if keys else ()
            writer.writerow(_escape_formulas((*values(row), *mapped_cells)))

    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator=line_end)
        yield append
        if keys is None:
            writer.writerow(columns)


def write_table(path: Path, kind: type[Row], rows: Iterable[Row], without: Iterable[str] = ()) -> None:
    """Write rows of the dataclass `kind` to a CSV file, with a column for each field that is not in `without`."""
    with table_writer(path, kind, without) as append:
        append(rows)


def read_columns(path: Path, first: str, second: str, *others: str) -> Iterator[tuple[str, ...]]:
    """Yield the cells of the named columns from each row of a CSV file, as a tuple of strings.

    Nothing is validated, which makes it fast, so it is for a file whose hash has been checked.
    """
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.reader(file)
        wanted = itemgetter(*map(next(reader).index, (first, second, *others)))
        for cells in map(wanted, reader):
            yield tuple(map(cell_text, cells)) if "'" in "".join(cells) else cells


class _BadCellError(Exception):
    """A missing column, or a cell that its field cannot hold. The reader adds the file and the line."""


def _parser(name: str, annotation: Any) -> Callable[[str], object]:
    """Return a function that reads a column's cells. An empty one is None where that is allowed."""
    adapter: TypeAdapter[object] = TypeAdapter(annotation)
    is_optional = NoneType in get_args(annotation)

    @cache
    def parse(cell: str) -> object:
        if is_optional and not cell:
            return None
        try:
            return adapter.validate_python(cell_text(cell))
        except ValidationError as error:
            raise _BadCellError(f"{name}: {error.errors()[0]['msg']} (found {excerpt(cell_text(cell))})") from error

    return parse


class TableReader(Generic[Row]):
    """A reader that turns the rows of any number of CSV files into validated instances of one dataclass.

    Equal cells of a text column in `shared` become one object, which saves memory.
    """

    def __init__(self, kind: type[Row], shared: Collection[str] = ()) -> None:
        self._kind, self._prefixes = kind, _mapping_prefixes(kind)
        self._required = [each.name for each in fields(kind) if each.default is each.default_factory is MISSING]
        self._parsers = {
            name: cell_text if annotation is str and name not in shared else _parser(name, annotation)
            for name, annotation in get_type_hints(kind, include_extras=True).items()
            if name not in self._prefixes
        }

    def rows(self, path: Path) -> Iterator[Row]:
        """Yield a file's rows as they are asked for. Fails, naming the line, at a malformed row or a bad cell."""
        with path.open(encoding="utf-8", newline="") as file:
            reader = csv.reader(file, strict=True)
            try:
                yield from self._parse(next(reader, []), reader)
                return
            except _BadCellError as error:
                cause = str(error)
            except (csv.Error, ValueError):
                cause = "the row is cut short or malformed"
        raise AlteronError(f"{path}, line {reader.line_num}: {cause}. Do not edit this file; write its folder again.")

    def _parse(self, columns: list[str], lines: Iterable[list[str]]) -> Iterator[Row]:
        parsers = [self._parsers.get(column, cell_text) for column in columns]
        missing = [name for name in self._required if name not in columns]
        others = [column for column in dict.fromkeys(columns) if column not in self._parsers]
        for line in lines:
            if len(line) != len(columns):
                raise csv.Error
            if missing:
                raise _BadCellError(f"{missing[0]}: no such column")
            cells = dict(zip(columns, map(call, parsers, line), strict=False))
            if others:
                rest = {column: cells.pop(column) for column in others}
                for name, prefix in self._prefixes.items():
                    cells[name] = {key.removeprefix(prefix): rest[key] for key in rest if key.startswith(prefix)}
            yield self._kind(**cells)


def read_table(path: Path, kind: type[Row]) -> list[Row]:
    """Return all the rows of a CSV file as validated instances of the dataclass `kind`."""
    return list(TableReader(kind).rows(path))
