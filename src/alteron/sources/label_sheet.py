"""to_label.csv: unlabelled sources that two versions answer differently, for a person to label and hand back."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.errors import AlteronError
from alteron.masking import MASK, mask
from alteron.sources.formats import read_table_file
from alteron.sources.labels.column import LabelColumn
from alteron.sources.labels.reading import read_labels
from alteron.sources.labels.typed import how_to_type, read_typed
from alteron.sources.names import plain_name
from alteron.sources.rows import RawTable
from alteron.sources.source import Source, TrafficLabel
from alteron.storage.hashing import hash_value
from alteron.storage.tables import cell_text
from alteron.task.labels import NO_LABEL, label_name
from alteron.task.task import Rename
from alteron.task.tasks import TASKS


@dataclass(frozen=True, kw_only=True)
class SheetRow:
    """A row of to_label.csv."""

    input_id: str
    text: str
    text_pair: str = ""
    label: str = ""
    one_answer: str
    other_answer: str
    sheet_key: str
    """Finds the source again, whatever masking or a spreadsheet has done to the text and the id.

    After a hyphen comes a hash of the sheet as it was written, which shows whether it has been edited since.
    """


def sheet_key(source: Source) -> str:
    """Return the key of a source's row, which no spreadsheet takes for a number."""
    return "key_" + hash_value(source.texts)[:16]


def read_sheet_or_data(path: Path, params: CorpusParams) -> RawTable:
    """Return a file as a table. A to_label.csv has a header and is UTF-8, whatever the flags say of the data."""
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            is_sheet = b"sheet_key" in file.readline(1000)
        if is_sheet:
            try:
                return read_table_file(path)
            except AlteronError as error:
                if isinstance(error.__cause__, UnicodeError):
                    raise AlteronError(f"{path}: not UTF-8 text. Save it as CSV UTF-8, or as .xlsx.") from error
                raise
    table = read_table_file(path, params=params)
    return read_table_file(path) if params.no_header and "sheet_key" in table.rows[0][1] else table


def is_label_sheet(table: RawTable) -> bool:
    """Tell whether a table is a to_label.csv, by any column that only such a file has."""
    return not {"sheet_key", "other_answer"}.isdisjoint(map(plain_name, table.header))


def read_label_sheets(
    tables: Sequence[RawTable], sources: Sequence[Source], params: CorpusParams, rename: Rename
) -> list[TrafficLabel]:
    """Return the labels that these sheets give to unlabelled sources, in order of id.

    Fail if a sheet has lost a column, none of its rows is such a source, or a source has two labels.
    """
    by_key = {sheet_key(source): source for source in sources if source.label is None} if tables else {}
    labels: dict[str, str] = {}
    needed = ("sheet_key", "label", "text") if TASKS[params.task].shape == "spans" else ("sheet_key", "label")
    for table in tables:
        header = list(map(plain_name, table.header))
        if missing := [name for name in needed if name not in header]:
            raise AlteronError(f"{table.path}: a to_label.csv without its column {missing[0]}. Keep that column.")
        key_at, label_at = header.index("sheet_key"), header.index("label")
        keyed = ((row, row[1][key_at].strip().partition("-")[0]) for row in table.rows)
        rows = [(row, by_key[key]) for row, key in keyed if key in by_key]
        if not rows:
            raise AlteronError(
                f"{table.path}: none of its rows is among the unlabelled sources. Give the traffic from which it was "
                "made too, or leave this file out."
            )
        filled = [(row, source) for row, source in rows if row[1][label_at].strip()]
        column = LabelColumn(
            replace(table, rows=[(at, list(map(cell_text, cells))) for (at, cells), _ in filled]), label_at
        )
        given = _read_column(column, [source.text for _, source in filled], params, rename)
        for ((number, _), source), label in zip(filled, given, strict=True):
            if label not in NO_LABEL and labels.setdefault(source.input_id, label) != label:
                raise AlteronError(f"{table.path}, {table.unit} {number}: this row has another label too. Keep one.")
    return [TrafficLabel(*each) for each in sorted(labels.items())]


def _read_column(column: LabelColumn, texts: Sequence[str], params: CorpusParams, rename: Rename) -> list[str]:
    """Return each filled-in cell as an answer of the task, renamed, or as one of `NO_LABEL` if its row was skipped."""
    task = TASKS[params.task]
    if task.shape in ("class", "number"):
        return read_labels([column], texts, texts, task, "", rename)
    labels, header = [], list(map(plain_name, column.table.header))
    for at, ((_, cells), text) in enumerate(zip(column.table.rows, texts, strict=True)):
        cell = cells[column.position]
        if label_name(cell) in NO_LABEL:
            labels.append("")
            continue
        # Entities are quoted and counted in the text as the person saw it. Masking keeps its offsets.
        was_masked = dict(zip(header, cells, strict=False)).get("text", "").count(MASK) > text.count(MASK)
        with column.reading(at, how_to_type(task)):
            label = read_typed(cell, mask(text) if was_masked else text, task, params.label_separator)
        labels.append(task.renamed(label, rename))
    return labels
