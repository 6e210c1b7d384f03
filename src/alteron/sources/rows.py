"""What every format is read into: a header and rows of text, within the limits."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any, Literal, Self

from alteron.console import say
from alteron.errors import AlteronError, count, excerpt

MAX_ROWS = 1_000_000
MAX_CELL = 500_000  # characters; spaCy's parser needs gigabytes for more
MAX_LINE = 10_000_000  # characters; the most that is read of a line or a row before its cells are known
MAX_NUMBERS = 128  # a longer list of fractions is an embedding, which is not kept

NOT_TEXT = "\0(not text)"
"""Stands for a list, an object or bytes, which do no harm in a column that nobody reads."""

Row = tuple[int, list[str]]
"""A row's number, which in a text file is the line on which it starts, and its cells."""


class Converted(str):
    """A cell that keeps the value which its text stands for: a list, a dict, or a text with other line ends."""

    value: object

    @classmethod
    def of(cls, value: object, text: str) -> Self:
        """Return the cell that reads as `text`, and keeps `value`."""
        cell = cls(text)
        cell.value = value
        return cell


def value_of(cell: str) -> object:
    """Return what a cell was made from, where its text does not show that. Otherwise, return the cell."""
    return cell.value if isinstance(cell, Converted) else cell


@dataclass(frozen=True)
class RawTable:
    """A data set in any format, as a header and numbered rows whose cells are all strings."""

    path: Path | str
    """What messages call it."""
    header: list[str]
    rows: list[Row]
    unit: str = "line"
    """What messages call a row: a line, a row or a file."""
    names: Literal["first row", "numbers", "keys", "fixed"] = "keys"
    """Where the header comes from: the first row, counting from 1, the format's own keys, or a layout that has none."""
    refused: Mapping[int, str] = field(default_factory=dict)
    """By a row's number, why an annotation tool's export gives it no label."""
    annotated: tuple[str, ...] = ()
    """The columns that an annotation tool filled in, among which the label is."""
    spilled: frozenset[int] = frozenset()
    """The rows with cells under unnamed columns, which are left out."""


def as_cell(value: object) -> str:
    """Return a typed value as a CSV file would hold it: 1.0 and True are "1", and None and NaN are empty.

    Every line end becomes a line feed. A list, an object or bytes becomes `NOT_TEXT`. `value_of` undoes both.
    """
    if isinstance(value, str):
        return Converted.of(value, value.replace("\r\n", "\n").replace("\r", "\n")) if "\r" in value else value
    if isinstance(value, int):
        return str(int(value))
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return ""
    if isinstance(value, Real) and float(value).is_integer():
        return str(math.trunc(float(value)))
    if isinstance(value, bytes) or (isinstance(value, list) and _is_embedding(value)):
        return NOT_TEXT
    return Converted.of(value, NOT_TEXT) if isinstance(value, Iterable) else str(value)


def _is_embedding(values: list[object]) -> bool:
    return len(values) > MAX_NUMBERS and isinstance(values[0], float) and not values[0].is_integer()


def check_count(path: Path | str, n_rows: int) -> None:
    """Fail if `n_rows` is more than `MAX_ROWS`, the most rows that a data set may have."""
    if n_rows > MAX_ROWS:
        raise AlteronError(f"{path}: more than {MAX_ROWS:,} rows, which is the limit. Use a sample of it.")


def check_length(place: str, length: int) -> None:
    """Fail if `length` is more than `MAX_CELL`, the most characters that a text may have."""
    if length > MAX_CELL:
        raise AlteronError(
            f"{place}: a text of {length:,} characters; the limit is {MAX_CELL:,}. Shorten or remove it."
        )


def far_too_long(place: str, what: str, fix: str = "Shorten or remove it.") -> AlteronError:
    """Return the error for a line, a row or a text that is refused before the rest of it is read."""
    return AlteronError(
        f"{place}: {what} of more than {MAX_LINE:,} characters; the limit is {MAX_CELL:,} for a text, "
        f"and {MAX_LINE:,} for a row. {fix}"
    )


def collect_rows(path: Path | str, rows: Iterable[Row], unit: str, header_rows: int = 0) -> list[Row]:
    """Return the rows that are not blank. Fails as soon as there are too many, or one has a cell that is too long."""
    kept = []
    for number, cells in rows:
        if any(map(str.strip, cells)):
            kept.append((number, cells))
            check_count(path, len(kept) - header_rows)
            if (longest := max(map(len, cells))) > MAX_CELL:
                check_length(f"{path}, {unit} {number}", longest)
    return kept


def from_values(path: Path | str, header: Iterable[object], values: Iterable[Iterable[object]]) -> RawTable:
    """Return a table from column names and rows of typed values, for a format whose columns carry their own names."""
    rows = ((number, [as_cell(value) for value in row]) for number, row in enumerate(values, 1))
    return RawTable(path, [str(name).strip() for name in header], collect_rows(path, rows, "row"), "row")


def from_grid(path: Path | str, grid: Iterable[Row], no_header: bool, unit: str = "line") -> RawTable:
    """Return a table whose header is the first row that is not blank or, with `no_header`, the numbers from 1.

    Fails if a row has fewer cells than the first, or has text beyond them. Text under the unnamed columns at the
    end of a header is left out, with a warning.
    """
    rows = collect_rows(path, grid, unit, header_rows=0 if no_header else 1)
    first_number, first = rows[0] if rows else (1, [])
    room = len(first)
    while unit == "line" and not no_header and first and not first[-1].strip():
        first = first[:-1]
    width = len(first)
    for number, cells in rows:
        if len(cells) < width or any(map(str.strip, cells[room:])):
            raise AlteronError(
                f"{path}, {unit} {number}: {len(cells)} cells, but {unit} {first_number} "
                f"({excerpt(','.join(first))}) has {width}. Remove any lines above the header or below the "
                "examples, give every row all its cells, and put quotes around text that holds the separator."
            )
    if no_header:
        return RawTable(path, [str(at + 1) for at in range(width)], rows, unit, "numbers")
    if spilled := [number for number, cells in rows if any(map(str.strip, cells[width:]))]:
        say(
            f"{path}: cells under unnamed columns are left out in {count(len(spilled), 'row')}, first on {unit} "
            f"{spilled[0]}. If they are part of a text, put quotes around it.",
            "yellow",
        )
    return RawTable(path, [name.strip() for name in first], rows[1:], unit, "first row", spilled=frozenset(spilled))


def from_records(path: Path | str, records: Iterable[tuple[int, Any]], unit: str) -> RawTable:
    """Return a table with a column for each key that any record has, in lower case. A missing key is an empty cell."""
    positions: dict[str, int] = {}

    def cells(number: int, record: Any) -> list[str]:
        if not isinstance(record, dict):
            raise AlteronError(
                f'{path}, {unit} {number}: expected an object such as {{"text": ..., "label": ...}}, '
                f"not {excerpt(record)}."
            )
        row = {positions.setdefault(key.strip().casefold(), len(positions)): value for key, value in record.items()}
        if len(row) < len(record):
            raise AlteronError(f"{path}, {unit} {number}: two keys differ only in case or spaces. Rename one.")
        return [as_cell(row.get(at)) for at in range(len(positions))]

    rows = collect_rows(path, ((number, cells(number, record)) for number, record in records), unit)
    for _, row in rows:
        row.extend([""] * (len(positions) - len(row)))
    return RawTable(path, list(positions), rows, unit)
