"""A user's file as a header and rows of text."""

import csv
from dataclasses import dataclass
from pathlib import Path

from alteron.errors import AlteronError, excerpt

MAX_ROWS = 1_000_000
MAX_CELL = 500_000  # characters; spaCy's parser needs gigabytes for more

_OTHER_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "vertical bars"}

csv.field_size_limit(2**31 - 1)  # MAX_CELL is checked below, where the error can name the line


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """Each row with the line on which it starts."""


def read_csv(path: Path, allow_empty: bool = False) -> Table:
    rows = _read_rows(path)
    if len(rows) < 2 and not allow_empty:
        raise AlteronError(f"{path}: no rows. The file needs a header and labelled examples below it.")
    (header_line, header), *body = rows or [(1, [])]
    for line, cells in body:
        if len(cells) < len(header) or any(cell.strip() for cell in cells[len(header) :]):
            raise AlteronError(
                f"{path}, line {line}: {len(cells)} cells, but the header on line {header_line} "
                f"({excerpt(','.join(header))}) has {len(header)}. Remove any lines above the header, "
                "give every row all its cells, and put quotes around text that holds a comma."
            )
    return Table(path, [name.strip() for name in header], body)


def _read_rows(path: Path) -> list[tuple[int, list[str]]]:
    rows: list[tuple[int, list[str]]] = []
    line = 1
    try:
        # Universal newlines, so that a text of several lines reads the same however the file was saved.
        with path.open(encoding="utf-8-sig") as file:
            _check_separator(path, file.readline(MAX_CELL))
            file.seek(0)
            reader = csv.reader(file, strict=True)
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    rows.append((line, cells))
                    _check_limits(path, line, cells, len(rows) - 1)
                line = reader.line_num + 1
    except OSError as error:
        raise AlteronError(f"{path}: cannot be read ({error.strerror}). Give the path of a CSV file.") from error
    except UnicodeDecodeError as error:
        raise AlteronError(f"{path}: not UTF-8 text ({error.reason}). Save it as CSV UTF-8.") from error
    except csv.Error as error:
        raise AlteronError(
            f"{path}, line {line}: not valid CSV ({error}). Close each quoted text, and double any quote inside it."
        ) from error
    return rows


def _check_separator(path: Path, first_line: str) -> None:
    if "\0" in first_line:
        raise AlteronError(f"{path}: not UTF-8 text (it holds NUL bytes). Save it as CSV UTF-8.")
    for separator, name in _OTHER_SEPARATORS.items():
        if separator in first_line and "," not in first_line:
            raise AlteronError(f"{path}: its columns are separated by {name}. Save it with commas.")


def _check_limits(path: Path, line: int, cells: list[str], count: int) -> None:
    if count > MAX_ROWS:
        raise AlteronError(f"{path}: more than {MAX_ROWS:,} rows, which is the limit. Use a sample of it.")
    if (longest := max(map(len, cells))) > MAX_CELL:
        raise AlteronError(
            f"{path}, line {line}: a text of {longest:,} characters; the limit is {MAX_CELL:,}. Shorten or remove it."
        )
