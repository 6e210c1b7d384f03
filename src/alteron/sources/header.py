"""Finding the header of separated text or of a sheet, under any title, and telling it from an example."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError, excerpt
from alteron.sources.names import ANY_LABEL, ANY_TEXT, LABEL, plain_name
from alteron.sources.rows import RawTable, Row
from alteron.task.labels import label_name

_EARLY = 30  # rows that are not blank
_NO_HEADER = "pass --no-header and give the columns by number, from 1"


def count_names(cells: Sequence[str], params: CorpusParams) -> int:
    """Return how many of a row's cells are usual names of columns, or names that the flags give."""
    chosen = {plain_name(name) for name in (*params.text_columns, *params.label_columns) if not name.isdecimal()}
    return len({plain_name(cell[:100]) for cell in cells} & (ANY_TEXT | ANY_LABEL | chosen))


def first_line(path: Path | str, sample: Sequence[Row], params: CorpusParams, unit: str) -> int:
    """Return the number of the row at which a table starts, given its first rows, and say if a title is skipped.

    The header is the one early row that names two columns. Failing that, it is the first with several cells, if the
    rows above have one each and most of those below have several. Rows that look like examples are never skipped.
    """
    numbers, rows = [], []
    for number, cells in sample:
        if _filled(cells):
            numbers.append(number)
            rows.append(cells)
    if params.no_header or not rows:
        return 1
    naming = [at for at, cells in enumerate(rows[:_EARLY]) if count_names(cells, params) > 1]
    at = naming[0] if len(naming) == 1 else 0 if naming else _below_lone_cells(rows, params)
    if not at or any(_is_example(cells, rows[at + 1 :]) for cells in rows[:at]):
        return 1
    say(f"{path}: the header is on {unit} {numbers[at]}. What is above it is taken for a title.")
    return numbers[at]


def _below_lone_cells(rows: Sequence[Sequence[str]], params: CorpusParams) -> int:
    """Return the index of the first row with several cells, if it starts a table below a title, or else 0."""
    at = next((at for at, cells in enumerate(rows[:_EARLY]) if _filled(cells) > 1), 0)
    below = rows[at + 1 :]
    is_table = 2 * sum(_filled(cells) > 1 for cells in below) > len(below)
    is_even = all(len(cells) == len(rows[at]) for cells in below)
    return at if is_table and (is_even or count_names(rows[at], params)) and not count_names(rows[0], params) else 0


def _is_example(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Tell whether a row has several cells, of which one recurs in its column, as a label would."""
    recurs = any(cell.strip() and cell == other for row in below for cell, other in zip(cells, row, strict=False))
    return recurs and _filled(cells) > 1


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def header_hint(table: RawTable) -> str:
    """Return advice to add to an error if the first row was taken for the header, and otherwise nothing."""
    if table.names != "first row":
        return ""
    if not all(table.header):
        return f" If that is a title above the header, remove it. If there is no header, {_NO_HEADER}."
    return f" If there is no header, {_NO_HEADER}. Remove any lines above a header."


def check_header(table: RawTable, text: int, label: int) -> None:
    """Fail if an example looks like a header, which would add a class, or the header like an example, to be lost."""
    if table.names not in ("first row", "numbers"):
        return
    heading = label_name(table.header[label])
    text_headings, label_headings = ANY_TEXT, ANY_LABEL
    if table.names == "first row":
        text_headings, label_headings = ANY_TEXT | {plain_name(table.header[text])}, ANY_LABEL | {heading}
    names = {cell: label_name(cell) for cell in {cells[label] for _, cells in table.rows}}
    for number, cells in table.rows:
        if names[cells[label]] in label_headings and plain_name(cells[text]) in text_headings:
            is_first = table.names == "numbers" and number == table.rows[0][0]
            fix = "Leave out --no-header" if is_first else "Keep one header at most, with no example above it"
            raise AlteronError(f"{table.path}, {table.unit} {number}: this is a header, not an example. {fix}.")
    _warn_of_stray_header(table, text, [names[cells[label]] for _, cells in table.rows])
    if all(map(str.isdecimal, table.header)) or heading in LABEL:  # pandas numbers the columns that have no names
        return
    if re.fullmatch(r"-|-?\d+", heading) or (heading and heading in names.values()):
        raise AlteronError(
            f"{table.path}: the first row looks like an example labelled {heading!r}, not a header. "
            f"If so, {_NO_HEADER}. Otherwise rename that column."
        )
    if table.names == "first row" and plain_name(table.header[text]) not in ANY_TEXT:
        say(f"{table.path}: the header is {excerpt(', '.join(table.header))}. If that is an example, {_NO_HEADER}.")


def _warn_of_stray_header(table: RawTable, text: int, labels: Sequence[str]) -> None:
    """Warn of a row that may be a header: its label is like no other, and its text a word or two."""
    sizes = Counter(labels)
    words = [name for name in sizes if re.search(r"[^\W\d]", name)]
    for (number, cells), name in zip(table.rows, labels, strict=True):
        if sizes[name] > 1 or len(sizes) <= 2 or len(cells[text].split()) > 2:
            continue
        if words == [name] or name in ANY_LABEL or plain_name(cells[text]) in ANY_TEXT:
            found = f"only this row has the label {excerpt(name)}"
            say(f"{table.path}, {table.unit} {number}: {found}. If it is a header, remove it.", "yellow")
