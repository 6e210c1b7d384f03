"""The file of exported training examples."""

import csv
import json
import re
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from alteron.corpus.export import is_csv, require_exportable
from alteron.errors import AlteronError, excerpt
from alteron.storage.folders import replace_file
from alteron.storage.hashing import hash_value
from alteron.storage.ownership import require_own
from alteron.storage.tables import cell_text
from alteron.task.inputs import Texts

EXPORT_ID = "export_id"
ADDED_COLUMNS = ("mr_id", "origin", EXPORT_ID)

Label = str | int | float | bool | list[object]
"""A label as a training file has it."""

_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


class ExportRow(NamedTuple):
    """One example to retrain on: a follow-up, its label, its relation, and the training row that it was made from."""

    texts: Texts
    label: Label
    mr_id: str
    origin: str


def check_output(path: Path) -> None:
    """Fail unless the path names a .jsonl or .csv file that is either absent or an unedited earlier export."""
    require_exportable(path)
    require_own(path, _is_untouched_export, "an untouched export of `alteron augment`")


def check_names(path: Path, names: Sequence[Label]) -> None:
    """Fail if the output is CSV and one of these labels or column names starts like a spreadsheet's formula.

    It cannot be escaped: an apostrophe in front of a label would make a class of its own.
    """
    if formulas := [name for name in names if is_escaped(path, name)]:
        raise AlteronError(
            f"{path}: a spreadsheet would run {excerpt(formulas[0])} as a formula, and escaping it would change a "
            "label or a column's name. End --output with .jsonl."
        )


def is_escaped(path: Path, value: Label) -> bool:
    """Tell whether a value gets an apostrophe in front: in CSV, text that starts like a formula and is no number."""
    return is_csv(path) and isinstance(value, str) and cell_text("'" + value) == value and not _NUMBER.fullmatch(value)


def write_export(path: Path, columns: Sequence[str], records: Sequence[ExportRow]) -> None:
    """Write the examples as CSV or JSON Lines, under `columns` and then mr_id, origin and export_id.

    Fail if the path holds anything but an unedited earlier export.
    """
    rows: list[list[Label]] = [[*record.texts, record.label, record.mr_id, record.origin] for record in records]
    if is_csv(path):
        rows = [[f"'{value}" if is_escaped(path, value) else _cell(value) for value in row] for row in rows]
    content = _render(path, [*columns, *ADDED_COLUMNS], rows)
    check_output(path)  # generating can take minutes
    replace_file(path, content)


def _cell(value: Label) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else str(value)


def _render(path: Path, header: Sequence[str], records: Sequence[Sequence[Label]]) -> bytes:
    """Return the file's content. Every row ends in a hash of them all, so that a corrected or deleted row shows."""
    export_id = "aug_" + hash_value([header, records])[:12]
    rows = ([*record, export_id] for record in records)
    if is_csv(path):
        text = StringIO()
        csv.writer(text).writerows([header, *rows])
        return text.getvalue().encode()
    # ASCII, so that no reader takes a U+2028 for the end of a line, or reads the file in another encoding.
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows).encode()


def _is_untouched_export(path: Path) -> bool:
    content = path.read_bytes()
    try:
        if is_csv(path):
            header, *rows = csv.reader(StringIO(content.decode(), newline=""))
        else:
            objects = [json.loads(line) for line in content.splitlines()]
            header, rows = list(objects[0]), [list(each.values()) for each in objects]
        return bool(rows) and content == _render(path, header, [row[:-1] for row in rows])
    except (AttributeError, IndexError, RecursionError, TypeError, ValueError, csv.Error):
        return False
