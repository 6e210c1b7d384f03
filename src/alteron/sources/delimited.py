"""CSV and TSV: which separator a file has, and whether its quotes are syntax or text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.errors import AlteronError, excerpt
from alteron.sources.header import first_line
from alteron.sources.rows import MAX_LINE, RawTable, Row, far_too_long, from_grid
from alteron.sources.text import format_suffix, read_lines

SAMPLE_LINES = 200
_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n?', re.IGNORECASE)  # Excel's way to name the separator
_WRAPPED = re.compile(r'"[^"]*(?:""[^"]*)*"')  # a cell in quotes, with any inner quote doubled

csv.field_size_limit(2**31 - 1)  # MAX_CELL is checked later, where the error can name the line


def read_delimited(path: Path, sample: list[str], params: CorpusParams) -> RawTable:
    """Return a CSV or TSV file as a table, given its first lines.

    The separator is that of `params`, or of a first line such as sep=; or else it is worked out. A space separates
    only the first word from the rest. Quotes are CSV syntax, except that in a tab-separated file they may be part of
    the texts. Fails if it cannot tell.
    """
    no_header, encoding = params.no_header, params.encoding
    if params.separator == " ":
        halves = (line.rstrip("\n").split(maxsplit=1) for line in read_lines(path, encoding))
        return from_grid(path, enumerate(([*cells, ""][:2] for cells in halves), 1), no_header)
    if declared := _DECLARED.fullmatch(sample[0]):
        sample = ["\n", *sample[1:]]
    separator = params.separator or (declared[1] if declared else _guess_separator(path, sample, no_header))
    skip = max(first_line(path, _loose_rows(sample, separator), params, "line") - 1, 1 if declared else 0)
    first = next((line for line in sample[skip:] if line.strip()), "")
    # A header typed as `text, label` shows that the space belongs to the separator.
    padded = not no_header and first.count(separator) == first.count(separator + " ") > 0

    def read(quoted: bool) -> RawTable:
        lines = islice(read_lines(path, encoding), skip, None)
        return from_grid(path, _rows(path, lines, skip, separator, quoted, padded), no_header)

    if separator != "\t":
        return read(quoted=True)
    try:
        literal = read(quoted=False)
    except AlteronError as as_text:  # a quoted text may hold a tab or a line end
        try:
            return read(quoted=True)
        except AlteronError as error:
            if error.args == as_text.args:
                raise
            raise AlteronError(f"{error}\nOr, if its quotes are part of the texts: {as_text}") from error
    return read(quoted=True) if _is_quoted(literal) else literal


def _loose_rows(sample: list[str], separator: str) -> list[Row]:
    """Return the first rows, each with the line on which it starts, whatever is wrong with their quotes."""
    reader, rows, line = csv.reader(sample, delimiter=separator), [], 1
    for cells in reader:
        rows.append((line, cells))
        line = reader.line_num + 1
    return rows


def _guess_separator(path: Path, sample: list[str], no_header: bool) -> str:
    """Return the separator that gives most rows the same number of cells. A tie goes to , in a .csv, or else to tab."""

    def agreement(separator: str) -> int:
        widths = [len(cells) for cells in csv.reader(sample, delimiter=separator) if cells]
        agreeing = max(Counter(width for width in widths if width > 1).values(), default=0)
        is_in_texts = widths[:1] == [1] and 2 * agreeing < len(widths)  # of a file with one column
        return 0 if is_in_texts else agreeing

    best, second, *_ = sorted(",\t;|" if format_suffix(path) == ".csv" else "\t,;|", key=agreement, reverse=True)
    if no_header and best != "\t" and agreement(best) == agreement(second) > 0:  # no header would show a wrong choice
        raise AlteronError(
            f"{path}: its columns could be separated by {best!r} or by {second!r}. Name one with --separator."
        )
    return best


def _rows(path: Path, lines: Iterable[str], skipped: int, separator: str, quoted: bool, padded: bool) -> Iterator[Row]:
    """Yield each row with the line on which it starts."""
    line, length = skipped + 1, 0

    def limited() -> Iterator[str]:
        """Yield the lines, but fail once a row is too long: after an unclosed quote it would be the whole file."""
        nonlocal length
        for text in lines:
            length += len(text)
            if length > MAX_LINE:
                raise far_too_long(f"{path}, line {line}", "a row", "Close its quoted text, or shorten it.")
            yield text

    quote = '"' if quoted else None
    reader = csv.reader(limited(), delimiter=separator, quotechar=quote, skipinitialspace=padded, strict=True)
    try:
        for cells in reader:
            yield line, cells
            line, length = skipped + reader.line_num + 1, 0
    except csv.Error as error:
        raise AlteronError(
            f"{path}, line {line}: not valid CSV ({error}). Close each quoted text, and double any quote inside it."
        ) from error


def _is_quoted(literal: RawTable) -> bool:
    """Tell whether the quotes of a TSV file, read with them as text, are really syntax. Fails if it cannot tell.

    Spreadsheets and pandas quote a TSV as they do a CSV, while in GLUE's a quote is a character like any other.
    """
    if any(map(_WRAPPED.fullmatch, literal.header)):
        return True
    cells = [(line, cell) for line, row in literal.rows for cell in row]
    wrapped = {cell: line for line, cell in reversed(cells) if _WRAPPED.fullmatch(cell)}  # each with its first line
    doubled = [cell for cell in wrapped if '""' in cell[1:-1]]
    bare = [(line, cell) for line, cell in cells if '"' in cell and cell not in wrapped]
    if bare:
        # A writer that quotes leaves no bare quote, except where a text of several lines is cut in two here.
        opened = [(line, cell) for line, cell in bare if _WRAPPED.fullmatch(cell + '"')]
        closed = [cell for _, cell in bare if _WRAPPED.fullmatch('"' + cell)]
        if opened and len(opened) == len(closed) == len(bare) / 2:
            raise _ambiguous(literal, *opened[0])
        if len(doubled) * 10 > len(bare):  # in a long literal file, a rare text looks quoted by chance
            raise _ambiguous(literal, *bare[0])
        return False
    if not wrapped:
        return False
    columns = zip(*(row for _, row in literal.rows), strict=False)
    whole_column = any(all(cell in wrapped for cell in column if cell) and any(column) for column in columns)
    as_excel_does = all(("," in cell) == (cell in wrapped) for _, cell in cells)
    if doubled or whole_column or as_excel_does:
        return True
    cell, line = wrapped.popitem()
    raise _ambiguous(literal, line, cell)


def _ambiguous(table: RawTable, line: int, cell: str) -> AlteronError:
    return AlteronError(
        f"{table.path}, line {line}: cannot tell whether the quotes in {excerpt(cell)} are part of the text, since "
        "tab-separated files are written both ways. Save it as CSV or JSON Lines."
    )
