"""What every format is read into: a header and rows of text, within the limits."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Literal

from alteron.errors import AlteronError, excerpt

MAX_ROWS = 1_000_000
MAX_CELL = 500_000  # characters; spaCy's parser needs gigabytes for more
MAX_LINE = 10_000_000  # characters; the most that is read of a line or a row before its cells are known

NOT_TEXT = "\0(not text)"
"""Stands for a list, an object or bytes, which do no harm in a column that nobody reads."""

Row = tuple[int, list[str]]
"""A row's number, which in a text file is the line on which it starts, and its cells."""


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
    """Where the header comes from: the first row, counting from 1, the format's own keys, or a folder of classes."""


def as_cell(value: object) -> str:
    """Return a typed value as a CSV file would hold it: 1.0 and True are "1", and None and NaN are empty.

    Every line end becomes a line feed. A list, an object or bytes becomes `NOT_TEXT`.
    """
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, int):
        return str(int(value))
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return ""
    if isinstance(value, Real) and float(value).is_integer():
        return str(math.trunc(float(value)))
    return NOT_TEXT if isinstance(value, Iterable) else str(value)


def check_count(path: Path | str, count: int) -> None:
    """Fail if `count` is more than `MAX_ROWS`, the most rows that a data set may have."""
    if count > MAX_ROWS:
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

    Fails if a row has fewer cells than the first, or has text beyond them.
    """
    rows = collect_rows(path, grid, unit, header_rows=0 if no_header else 1)
    first_number, first = rows[0] if rows else (1, [])
    # A header that ends in a separator must not make room for the second half of a text that holds one.
    while unit == "line" and not no_header and first and not first[-1].strip():
        first = first[:-1]
    width = len(first)
    for number, cells in rows:
        if len(cells) < width or any(map(str.strip, cells[width:])):
            raise AlteronError(
                f"{path}, {unit} {number}: {len(cells)} cells, but {unit} {first_number} "
                f"({excerpt(','.join(first))}) has {width}. Remove any lines above the header or below the "
                "examples, give every row all its cells, and put quotes around text that holds the separator."
            )
    if no_header:
        return RawTable(path, [str(at + 1) for at in range(width)], rows, unit, "numbers")
    return RawTable(path, [name.strip() for name in first], rows[1:], unit, "first row")
