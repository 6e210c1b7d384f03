"""Writing to_label.csv. A person fills it in where it lies, so it is no part of a run's sealed reports."""

from collections.abc import Sequence
from pathlib import Path

from alteron.compare.figures import Disagreement
from alteron.config.policy import Examples
from alteron.console import say
from alteron.errors import AlteronError
from alteron.report.wording.privacy import shown_id, shown_texts
from alteron.sources.label_sheet import SheetRow, sheet_key
from alteron.storage.folders import drafting
from alteron.storage.tables import read_table, write_table

TO_LABEL = "to_label.csv"


def clear_to_label(folder: Path) -> None:
    """Delete the folder's to_label.csv, unless someone has written in it."""
    path = folder / TO_LABEL
    try:
        rows = read_table(path, SheetRow) if path.is_file() and not path.is_symlink() else []
    except AlteronError:
        return
    header = path.read_bytes().partition(b"\r\n")[0] if rows else b""
    if header.startswith(b"input_id,text,") and header.endswith(b",sheet_key") and not any(row.label for row in rows):
        path.unlink()


def write_to_label(folder: Path, wanted: Sequence[Disagreement], examples: Examples) -> None:
    """Write the sources that are worth labelling, if there are any. A file that has been filled in is left alone."""
    path = folder / TO_LABEL
    if not wanted:
        return
    if path.exists() or path.is_symlink():
        say(f"{path} has been edited, so it stays. For more rows to label, move it and give it as data.", "yellow")
        return
    rows = sheet_rows(wanted, examples)
    with drafting(path) as draft:
        write_table(draft, SheetRow, rows, without=() if rows[0].text_pair else ("text_pair",))


def sheet_rows(wanted: Sequence[Disagreement], examples: Examples) -> list[SheetRow]:
    """Return the rows of to_label.csv, with their texts as they may be shown."""
    rows = []
    for each in wanted:
        text, *pair = shown_texts(each.source.texts, examples)
        rows.append(
            SheetRow(
                input_id=shown_id(each.source.input_id, examples),
                text=text,
                text_pair="".join(pair),
                one_answer=each.answers[0],
                other_answer=each.answers[1],
                sheet_key=sheet_key(each.source),
            )
        )
    return rows
