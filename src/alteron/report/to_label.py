"""Writing to_label.csv. A person fills it in where it lies, so it is no part of a run's sealed reports."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from alteron.compare.figures import Disagreement
from alteron.config.policy import Examples
from alteron.console import say
from alteron.report.wording.privacy import shown_id, shown_texts
from alteron.sources.label_sheet import SheetRow, sheet_key
from alteron.sources.labels.typed import as_typed
from alteron.storage.folders import drafting
from alteron.storage.tables import write_table
from alteron.task.task import Task

TO_LABEL = "to_label.csv"

_KEY = re.compile(rb"(,key_[0-9a-f]{16})(?:-([0-9a-f]{8}))?(?=\r\n)")


def write_to_label(folder: Path, wanted: Sequence[Disagreement], task: Task, examples: Examples) -> None:
    """Replace the folder's to_label.csv with these sources, or delete it if there are none. An edited one stays."""
    path = folder / TO_LABEL
    if path.is_symlink() or (path.exists() and not _is_as_written(path)):
        if wanted:
            say(f"{path} has been edited, so it stays. For more rows to label, move it and give it as data.", "yellow")
    elif wanted:
        rows = sheet_rows(wanted, task, examples)
        with drafting(path) as draft:
            write_table(draft, SheetRow, rows, without=() if rows[0].text_pair else ("text_pair",))
            content = BOM_UTF8 + draft.read_bytes()  # without the mark, Excel misreads it and saves it as cp1252
            draft.write_bytes(_KEY.sub(rb"\1-" + _seal(content), content))
        if examples == "none":
            say(f"Under `examples: none`, {path} has no texts. Find each by its input_id in the corpus's sources.csv.")
    else:
        path.unlink(missing_ok=True)


def _seal(content: bytes) -> bytes:
    return sha256(content).hexdigest()[:8].encode()


def _is_as_written(path: Path) -> bool:
    """Tell whether a file's keys end in the hash of all else in it."""
    content = path.read_bytes() if path.is_file() else b""
    seals = {found[2] for found in _KEY.finditer(content)}
    return seals == {_seal(_KEY.sub(rb"\1", content))}


def sheet_rows(wanted: Sequence[Disagreement], task: Task, examples: Examples) -> list[SheetRow]:
    """Return the rows of to_label.csv, with their texts as they may be shown."""
    rows = []
    for each in wanted:
        text, *pair = shown_texts(each.source.texts, examples)
        if task.shape in ("class", "number") or (task.shape == "spans" and examples == "none"):
            one, other = (task.show(answer, "") for answer in each.answers)
        else:
            one, other = (as_typed(answer, text, task) for answer in each.answers)
        rows.append(
            SheetRow(
                input_id=shown_id(each.source.input_id, examples),
                text=text,
                text_pair="".join(pair),
                one_answer=one,
                other_answer=other,
                sheet_key=sheet_key(each.source),
            )
        )
    return rows
