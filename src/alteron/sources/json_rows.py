"""JSON and JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError, excerpt, listing, unknown
from alteron.sources.header import count_names
from alteron.sources.names import EVALUATION
from alteron.sources.rows import (
    MAX_LINE,
    MAX_ROWS,
    RawTable,
    as_cell,
    check_count,
    far_too_long,
    from_grid,
    from_records,
    from_values,
)
from alteron.sources.text import format_suffix, read_lines, read_pieces

_MAX_DOCUMENT = 500_000_000  # bytes; a document is parsed whole before its rows can be counted


def read_json(path: Path, params: CorpusParams) -> RawTable:
    """Return a JSON or JSON Lines file as a table. A document may list its rows, or hold its columns as pandas does.

    The content decides which form it is, since pandas and `datasets` write JSON Lines under any suffix.
    """
    encoding = params.encoding
    if _is_json_lines(path, encoding):
        check_count(path, sum(1 for _ in islice(filter(str.strip, read_lines(path, encoding)), MAX_ROWS + 1)))
        return from_records(path, _line_by_line(path, encoding), "line")
    _check_size(path, path.stat().st_size)
    return _from_document(path, _parse(path, "".join(_document_pieces(path, encoding))), params)


def _check_size(path: Path, size: int) -> None:
    if size > _MAX_DOCUMENT:
        raise AlteronError(f"{path}: more than {_MAX_DOCUMENT:,} bytes, the limit for JSON. Save it as JSON Lines.")


def _is_json_lines(path: Path, encoding: str | None) -> bool:
    """Tell from a file's first two lines, and if need be its suffix, whether it has one object on each line."""
    start = [line.strip() for line in islice(filter(str.strip, read_pieces(path, encoding)), 2)]
    if not start:
        return True
    has_lines_suffix = format_suffix(path) != ".json"
    if len(start[0]) > MAX_LINE // 2:  # its end may not have been read, and a whole document is often one line
        return has_lines_suffix and start[0].startswith("{")
    return start[0].startswith("{") and start[0].endswith("}") and (has_lines_suffix or len(start) > 1)


def _document_pieces(path: Path, encoding: str | None) -> Iterator[str]:
    """Yield a document's text. Its lines may have any length, but a string that fills a whole piece is refused."""
    line, in_string, backslash = 1, False, ""
    size = 0
    for piece in read_pieces(path, encoding):
        _check_size(path, size := size + len(piece))  # a compressed file's own size does not show it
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


def _from_document(path: Path, document: Any, params: CorpusParams) -> RawTable:
    """Return the table in a parsed document: a list of rows or of objects, or an object with such lists or columns."""
    match document:
        case [list(), *_] if all(isinstance(row, list) for row in document):
            return _from_lists(path, document, params)
        case list():
            check_count(path, len(document))
            return from_records(path, enumerate(document, 1), "row")
        case {"columns": list(header), "data": [list(), *_] as rows}:
            return _from_grid(path, [header, *rows], no_header=False)
        case {"rasa_nlu_data": {"common_examples": list(examples)}}:
            return _from_document(path, examples, params)
        case dict():
            values = list(document.values())
            if values and all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
                if any(name.startswith(EVALUATION) for name in document) and not count_names(list(document), params):
                    return _from_document(path, document[_split(path, list(document), params)], params)
                return from_values(path, document, ([column[key] for column in values] for key in values[0]))
            tables = [name for name, value in document.items() if _lists_rows(value)]
            are_columns = all(isinstance(value, list) and len(value) == len(values[0]) for value in values)
            if are_columns and (not tables or count_names(list(document), params) > 1):
                return from_values(path, document, zip(*values, strict=True))
            if tables:
                return _from_document(path, document[_split(path, tables, params)], params)
    found = f"the keys {excerpt(list(document))}" if isinstance(document, dict) else excerpt(document)
    raise AlteronError(f"{path}: expected one list of examples, but found {found}. Save that list alone.")


def _lists_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _split(path: Path, names: Sequence[str], params: CorpusParams) -> str:
    """Return the name of the only list of examples, or the one that was named, or else that for testing, aloud."""
    if len(names) == 1:
        return names[0]
    if params.sheet:
        if params.sheet not in names:
            raise AlteronError(f"{path}: {unknown('split', params.sheet, names)}")
        return params.sheet
    likely = ["test"] if "test" in names else [name for name in names if name.lower().startswith(EVALUATION)]
    if len(likely) != 1:
        raise AlteronError(f"{path}: has the lists {listing(names)}. Name one with --sheet.")
    others = listing(name for name in names if name != likely[0])
    say(f"{path}: reading the split {likely[0]!r}, and not {others}. To read another, name it with --sheet.")
    return likely[0]


def _from_lists(path: Path, rows: list[list[Any]], params: CorpusParams) -> RawTable:
    """Return rows that are lists. The first is the header, unless each is a text with its label or its annotations."""
    are_pairs = all(len(row) == 2 for row in rows)
    if are_pairs and all(isinstance(text, str) and isinstance(more, dict) for text, more in rows):  # as spaCy's
        return from_records(path, enumerate(({"text": text, **more} for text, more in rows), 1), "row")
    flagged = params.no_header or params.text_columns or params.label_columns
    if are_pairs and not flagged and not count_names([*map(as_cell, rows[0])], params):
        # The texts are the longer, and the labels the ones that recur.
        first, second = (
            sum(map(len, {cell for cell in each if isinstance(cell, str)})) for each in zip(*rows, strict=True)
        )
        header = ("text", "label") if first >= second else ("label", "text")
        labels = [str(row[header.index("label")]) for row in rows]
        if labels[0] in labels[1:] or len(set(labels)) == len(labels):  # a header alone would have its "label"
            return from_values(path, header, rows)
    return _from_grid(path, rows, params.no_header)


def _from_grid(path: Path, rows: list[list[Any]], no_header: bool) -> RawTable:
    check_count(path, len(rows) - 1)
    return from_grid(path, enumerate(([*map(as_cell, row)] for row in rows), 1), no_header, "row")
