"""Tables with typed columns: DataFrames, Parquet and Excel."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError, listing, unknown
from alteron.sources.header import first_line
from alteron.sources.names import plain_name
from alteron.sources.rows import (
    MAX_LINE,
    MAX_NUMBERS,
    NOT_TEXT,
    RawTable,
    as_cell,
    check_count,
    far_too_long,
    from_grid,
    from_values,
)

if TYPE_CHECKING:
    from pandas import DataFrame

FRAME_NAME = "the DataFrame"


def read_frame(frame: "DataFrame") -> RawTable:
    """Return a pandas DataFrame as a table of text. A named index becomes a column. Fails for any other object."""
    from pandas import DataFrame

    if not isinstance(frame, DataFrame):
        raise AlteronError(f"data: expected a path, hf:NAME or a pandas DataFrame, not {type(frame).__name__}.")
    check_count(FRAME_NAME, len(frame))
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    values = frame.astype(object).where(frame.notna(), None)
    return from_values(FRAME_NAME, frame.columns, values.itertuples(index=False, name=None))


def read_parquet(path: Path) -> RawTable:
    """Return a Parquet file as a table of text. Too many rows, or a text far too long, is refused before it is read."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            check_count(path, file.metadata.num_rows)
            _check_column_sizes(path, file)
            schema = file.schema_arrow
            about = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
            features = about.get("info", {}).get("features", {})
            # Tags mean nothing without their names. A single class keeps its number, by which models know it too.
            nested = [features.get(each.name) if pyarrow.types.is_nested(each.type) else None for each in schema]
            rows = arrow_rows(file.iter_batches(batch_size=1000))
            return from_values(path, schema.names, (map(name_classes, row, nested) for row in rows))
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        raise AlteronError(f"{path}: cannot be read as Parquet ({error}). Save it again.") from error


def _check_column_sizes(path: Path, file: Any) -> None:
    """Refuse a Parquet file whose footer already shows that a text is far too long, before that is unpacked."""
    for group in map(file.metadata.row_group, range(file.num_row_groups)):
        for at in range(group.num_columns):
            column = file.schema.column(at)
            is_text = column.logical_type.type == "STRING" and column.path == column.name
            if is_text and group.column(at).total_uncompressed_size > max(group.num_rows, 1) * MAX_LINE:
                raise far_too_long(f"{path}, column {column.name!r}", "a text")


def arrow_rows(batches: Iterable[Any]) -> Iterator[tuple[object, ...]]:
    """Yield each row of some Arrow batches as Python values, with `NOT_TEXT` in place of embeddings and images."""
    for batch in batches:
        columns = ([NOT_TEXT] * len(each) if _is_bulky(each) else each.to_pylist() for each in batch.columns)
        yield from zip(*columns, strict=True)


def _is_bulky(column: Any) -> bool:
    """Tell whether an Arrow column holds bytes or long lists of fractions, which are slow to convert."""
    kind = str(column.type)
    is_fractions = "struct" not in kind and ("float" in kind or "double" in kind)
    return "binary" in kind or (is_fractions and column.nbytes > 4 * MAX_NUMBERS * len(column))


def name_classes(value: Any, feature: Any) -> Any:
    """Return a value with names in place of class numbers, at any depth, given its Hugging Face feature as a dict.

    A negative number, which stands for no label, becomes None.
    """
    if isinstance(feature, list):  # how older releases wrote a list
        feature = {"feature": feature[0]}
    if not isinstance(feature, dict):
        return value
    if isinstance(value, int) and feature.get("_type") == "ClassLabel":
        return feature["names"][value] if 0 <= value < len(feature["names"]) else None
    inner = feature.get("feature", feature)
    if isinstance(value, list):
        return [name_classes(each, inner) for each in value]
    if isinstance(value, dict) and isinstance(inner, dict):
        return {key: name_classes(each, inner.get(key)) for key, each in value.items()}
    return value


def read_workbook(path: Path, params: CorpusParams) -> RawTable:
    """Return a sheet of an Excel or ODS workbook as a table of text, from its header on.

    It is the one that `params` names, or else the first visible one that is not empty, with a warning if others follow.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_packed_texts(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            # The flag applies to every file, and one with a single sheet leaves no choice.
            if params.sheet and len(book.sheet_names) > 1:
                names = [_named_sheet(path, params.sheet, book.sheet_names, names)]
            sheet = next((each for each in map(book.get_sheet_by_name, names) if each.height), None)
    except (OSError, BadZipFile, zlib.error, CalamineError) as error:
        raise AlteronError(f"{path}: cannot be read as a workbook ({error}). Save it again as .xlsx.") from error
    if sheet is None:
        return from_grid(path, [], params.no_header, "row")
    if others := names[names.index(sheet.name) + 1 :]:
        fix = "To read another, name it with --sheet."
        say(f"{path}: reading only the first sheet, {sheet.name!r}, and not {listing(others)}. {fix}", "yellow")
    place = f"{path}, sheet {sheet.name!r}" if others or params.sheet else path
    check_count(place, sheet.height - 1)
    # With the empty margin kept, rows and columns have the numbers that the spreadsheet shows.
    grid = list(enumerate(([*map(as_cell, row)] for row in sheet.to_python(skip_empty_area=False)), 1))
    start = first_line(place, grid[:200], params, "row")
    return from_grid(place, grid[start - 1 :], params.no_header, "row")


def _named_sheet(path: Path, chosen: str, names: Sequence[str], visible: Sequence[str]) -> str:
    """Return the sheet that was chosen by its name, in any case, or by its number among the visible ones."""
    choices = {str(number): name for number, name in enumerate(visible, 1)} | {plain_name(name): name for name in names}
    if plain_name(chosen) not in choices:
        raise AlteronError(f"{path}: {unknown('sheet', chosen, names)}")
    return choices[plain_name(chosen)]


def _check_packed_texts(path: Path) -> None:
    """Refuse a workbook of zipped XML that holds a text far too long, before its reader unpacks that whole."""
    if not is_zipfile(path):  # the older, binary format has no room for such a text
        return
    with ZipFile(path) as archive:
        for part in archive.infolist():
            if part.filename.endswith(".xml") and part.file_size > MAX_LINE:
                with archive.open(part) as xml:
                    while len(piece := xml.read(MAX_LINE)) == MAX_LINE:
                        if b"<" not in piece:
                            raise far_too_long(str(path), "a text")
