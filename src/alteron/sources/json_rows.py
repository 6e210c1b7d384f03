"""JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, excerpt
from alteron.sources.rows import (
    MAX_LINE,
    MAX_ROWS,
    RawTable,
    as_cell,
    check_count,
    collect_rows,
    far_too_long,
    from_grid,
    from_values,
)
from alteron.sources.text import read_lines, read_pieces

_MAX_DOCUMENT = 500_000_000  # bytes; a document is parsed whole before its rows can be counted


def read_json(path: Path, no_header: bool, encoding: str | None) -> RawTable:
    """Return a JSON or JSON Lines file as a table. A document may list its rows, or hold its columns as pandas does.

    The content decides which form it is, since pandas and `datasets` write JSON Lines under any suffix.
    """
    if _is_json_lines(path, encoding):
        check_count(path, sum(1 for _ in islice(filter(str.strip, read_lines(path, encoding)), MAX_ROWS + 1)))
        return _from_records(path, _line_by_line(path, encoding), "line")
    if path.stat().st_size > _MAX_DOCUMENT:
        raise AlteronError(f"{path}: more than {_MAX_DOCUMENT:,} bytes, the limit for JSON. Save it as JSON Lines.")
    return _from_document(path, _parse(path, "".join(_document_pieces(path, encoding))), no_header)


def _is_json_lines(path: Path, encoding: str | None) -> bool:
    """Tell from a file's first two lines, and if need be its suffix, whether it has one object on each line."""
    start = [line.strip() for line in islice(filter(str.strip, read_pieces(path, encoding)), 2)]
    if not start:
        return True
    has_lines_suffix = path.suffix.lower() != ".json"
    if len(start[0]) > MAX_LINE // 2:  # its end may not have been read, and a whole document is often one line
        return has_lines_suffix and start[0].startswith("{")
    return start[0].startswith("{") and start[0].endswith("}") and (has_lines_suffix or len(start) > 1)


def _document_pieces(path: Path, encoding: str | None) -> Iterator[str]:
    """Yield a document's text. Its lines may have any length, but a string that fills a whole piece is refused."""
    line, in_string, backslash = 1, False, ""
    for piece in read_pieces(path, encoding):
        if piece.endswith("\n"):  # no string goes past the end of its line
            line, in_string, backslash = line + 1, False, ""
        elif len(piece) > MAX_LINE:
            bare = (backslash + piece).replace("\\\\", "")
            quotes = bare.count('"') - bare.count('\\"')
            if in_string and not quotes:
                raise far_too_long(f"{path}, line {line}", "a text")
            in_string ^= quotes % 2 == 1
            backslash = "\\" if bare.endswith("\\") else ""
        yield piece


def _line_by_line(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            yield number, _parse(path, line.rstrip(), number)


def _parse(path: Path, text: str, line: int | None = None) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise AlteronError(
            f"{path}, line {line or error.lineno}: not valid JSON ({error.msg}, column {error.colno}). "
            "Write a list of objects, or one whole object on each line."
        ) from error
    except (ValueError, RecursionError) as error:
        place = f"{path}, line {line}" if line else path
        raise AlteronError(f"{place}: {error}. Correct it.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {max(keys, key=keys.count)!r} is repeated in one object")
    return record


def _from_document(path: Path, document: Any, no_header: bool) -> RawTable:
    """Return the table in a parsed document: a list of rows or of objects, or an object with such a list or columns."""
    match document:
        case [list(), *_] if all(isinstance(row, list) for row in document):
            check_count(path, len(document) - 1)
            return from_grid(path, enumerate(([*map(as_cell, row)] for row in document), 1), no_header, "row")
        case list():
            check_count(path, len(document))
            return _from_records(path, enumerate(document, 1), "row")
        case {"columns": list(header), "data": [list(), *_] as rows}:
            return _from_document(path, [header, *rows], no_header=False)
        case dict():
            values = list(document.values())
            lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
            if values and all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
                return from_values(path, document, ([column[key] for column in values] for key in values[0]))
            if len(lists) == 1:
                return _from_document(path, lists[0], no_header)
            if not lists and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
                return from_values(path, document, zip(*values, strict=True))
    found = f"the keys {excerpt(list(document))}" if isinstance(document, dict) else excerpt(document)
    raise AlteronError(f"{path}: expected one list of examples, but found {found}. Save that list alone.")


def _from_records(path: Path, records: Iterable[tuple[int, Any]], unit: str) -> RawTable:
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
