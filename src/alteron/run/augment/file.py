"""The file of exported training examples."""

import csv
import json
import re
from collections.abc import Sequence
from io import StringIO
from pathlib import Path

from alteron.corpus.export import is_csv, require_exportable
from alteron.errors import AlteronError, excerpt
from alteron.storage.folders import replace_file
from alteron.storage.hashing import hash_value
from alteron.storage.ownership import require_own
from alteron.storage.tables import cell_text

EXPORT_ID = "export_id"
ADDED_COLUMNS = ("mr_id", "origin", EXPORT_ID)

Label = str | int | bool
Record = Sequence[Label]
"""The texts, the label, the relation and the origin."""

_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def check_output(path: Path) -> None:
    require_exportable(path)
    require_own(path, _is_untouched_export, "an untouched export of `alteron augment`")


def check_names(path: Path, names: Sequence[Label]) -> None:
    """An apostrophe in front of a label would make a class of its own."""
    for name in (name for name in names if is_escaped(path, name)):
        raise AlteronError(
            f"{path}: a spreadsheet would run {excerpt(name)} as a formula, and escaping it would change a label or "
            "a column's name. End --output with .jsonl."
        )


def is_escaped(path: Path, value: Label) -> bool:
    """A number such as -1 is no formula."""
    return is_csv(path) and isinstance(value, str) and cell_text("'" + value) == value and not _NUMBER.fullmatch(value)


def write_export(path: Path, columns: Sequence[str], records: Sequence[Record]) -> None:
    header = [*columns, *ADDED_COLUMNS]
    if is_csv(path):
        records = [[f"'{value}" if is_escaped(path, value) else str(value) for value in record] for record in records]
    content = _render(path, header, records)
    check_output(path)  # generating can take minutes
    replace_file(path, content)


def _render(path: Path, header: Sequence[str], records: Sequence[Record]) -> bytes:
    """Every row ends in a hash of them all, so that a corrected label or a deleted row shows."""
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
