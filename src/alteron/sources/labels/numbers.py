"""Labels that are numbers."""

import re
from typing import Any

from alteron.errors import AlteronError, excerpt
from alteron.sources.labels.column import LabelColumn
from alteron.sources.rows import as_cell
from alteron.task.labels import NO_LABEL, label_name
from alteron.task.task import Rename, Task

_MISSING = {*NO_LABEL, "na", "n/a", "null", "none", "<na>", "\\n"} - {"-1"}
_WITH_COMMA = re.compile(r"[-+]?\d*,\d+(e[-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_numbers(column: LabelColumn, task: Task, rename: Rename) -> list[str]:
    """Return each row's number as an answer, or "" where it has none. `rename` may turn a word into a number.

    A comma is a decimal comma, unless each one in the column could also mark thousands, which is an error.
    """
    cells = [rename(label_name(as_cell(_alone(value)))).replace("\u2212", "-") for value in column.values]
    commas = [at for at, cell in enumerate(cells) if _WITH_COMMA.fullmatch(cell)]
    if commas and all(_THOUSANDS.fullmatch(cells[at]) for at in commas):
        raise AlteronError(
            f"{column.place(commas[0])}: the comma in {cells[commas[0]]} may mark decimals or thousands. "
            "Write the numbers with a decimal point, and nothing between thousands."
        )
    for at in commas:
        cells[at] = cells[at].replace(",", ".")
    labels = []
    for at, cell in enumerate(cells):
        try:
            labels.append("" if cell in _MISSING else task.read_label(cell, ""))
        except ValueError as error:
            raise AlteronError(
                f"{column.place(at)} holds {excerpt(column.values[at])}, which is not a number. Correct it, give it a "
                "number with --labels OLD=NEW, or name another column with --label-column."
            ) from error
    return labels


def _alone(value: Any) -> Any:
    """Return the one value in a list or a dict, as in Label Studio's [{"rating": 4}]. An empty list holds none."""
    while isinstance(value, list | dict) and len(value) == 1:
        [value] = value.values() if isinstance(value, dict) else value
    return None if value == [] else value
