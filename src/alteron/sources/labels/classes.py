"""Labels that name classes: one for each row, or any number."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from alteron.console import say
from alteron.errors import AlteronError, count, excerpt, listing
from alteron.sources.labels.column import LabelColumn, OtherTaskError, task_flag
from alteron.sources.labels.spans import holds_entities
from alteron.sources.names import ANY_LABEL, plain_name
from alteron.sources.rows import NOT_TEXT, as_cell
from alteron.task.labels import NO_LABEL, label_name
from alteron.task.sets import NOTHING
from alteron.task.task import Rename

_SEPARATORS = ",;|#"  # doccano joins with #
_TICKS = {"1": True, "true": True, "yes": True, "x": True, "0": False, "false": False, "no": False, "": False}
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?")
_MOST_STEPS, _ROWS_A_STEP = 11, 5  # half stars may well be classes


def read_classes(column: LabelColumn, separator: str | None, rename: Rename) -> list[str]:
    """Return each row's one class, renamed. It may stand alone in a list, or be the one that a dict marks as true.

    Fails if the labels look like those of another task, unless `separator` is empty.
    """
    labels = []
    for at, names in enumerate(_names_in_rows(column)):
        kept = list(dict.fromkeys(map(rename, names or ())))
        if len(kept) > 1 and len(kept := [name for name in kept if name != "-"]) > 1:
            fix = f"If a text may have several, pass {task_flag('labels')}. Otherwise keep one."
            raise OtherTaskError(f"{column.place(at)} holds a list of {len(kept)} labels. {fix}", "labels")
        labels.append(kept[0] if kept else "")
    if separator != "":
        _refuse_other_tasks(column, labels, separator)
    return labels


def _refuse_other_tasks(column: LabelColumn, labels: Sequence[str], separator: str | None) -> None:
    """Fail if what would become classes are joined labels, or measurements."""
    sizes = Counter(label for label in labels if label not in NO_LABEL)
    as_classes = "If each is a class, pass --label-separator none."
    all_numbers = all(map(_NUMBER.fullmatch, sizes))
    for each in [separator] if separator else _SEPARATORS:
        if joined := _joined_label(sizes, each):
            or_number = f" If it is a number, pass {task_flag('number')}." if all_numbers else ""
            raise AlteronError(
                f"{column.place(labels.index(joined))} holds {excerpt(joined)}, which looks like several labels. "
                f"If so, pass {task_flag('labels')}.{or_number} {as_classes}"
            )
    if all_numbers and (fraction := next((label for label in sizes if "." in label), None)):
        found = f"{column.place(labels.index(fraction))} holds the number {fraction}"
        fix = f"For a model that gives a number, pass {task_flag('number')}."
        are_halves = all(label.partition(".")[2] in ("", "5") for label in sizes)
        if not are_halves or len(sizes) > _MOST_STEPS or sizes.total() < _ROWS_A_STEP * len(sizes):
            raise AlteronError(f"{found}, which is hardly a class. {fix} {as_classes}")
        say(f"{found}, which counts as a class. {fix}", "yellow")


def _joined_label(labels: Collection[str], separator: str) -> str | None:
    """Return a label that seems to be several, joined by `separator`, or None.

    Its parts are numbers, or all occur in other labels, or one is a label itself and no space follows the separator, as
    one would in a name such as "Food, drink".
    """
    parts = {label: set(_split(label, separator)) for label in labels}
    uses = Counter(part for each in parts.values() for part in each)
    for label, each in parts.items():
        is_tight = separator.strip() and f"{separator} " not in label and not each.isdisjoint(labels)
        if len(each) > 1 and (is_tight or all(map(str.isdecimal, each)) or all(uses[part] > 1 for part in each)):
            return label
    return None


def _split(label: str, separator: str) -> list[str]:
    parts = re.split(r"#(?=\w)", label) if separator == "#" else label.split(separator)  # C# is one name
    return [name for part in parts if (name := label_name(part))]


def read_sets(columns: Sequence[LabelColumn], separator: str | None) -> list[list[str] | None]:
    """Return each row's labels from all these columns, or None for a row that has not been labelled.

    A column of 0 and 1 stands for the label of its own name. Any other holds lists, or labels joined by `separator`.
    """
    is_named = len(columns) == 1 and (plain_name(columns[0].name) in ANY_LABEL or columns[0].name.isdecimal())
    if not is_named and all(map(holds_ticks, columns)):
        read = [_read_ticks(column) for column in columns]
    elif ticked := next((column for column in columns if not is_named and holds_ticks(column)), None):
        other = next(column for column in columns if not holds_ticks(column))
        at = next(at for at, value in enumerate(other.values) if not _is_tick(value))
        raise AlteronError(
            f"{other.place(at)} holds {excerpt(other.values[at])}, but {ticked.name!r} holds 0 and 1. "
            "Write 0 or 1 in each label's column."
        )
    else:
        read = [_read_lists(column, separator, is_alone=len(columns) == 1) for column in columns]
    return [None if None in row else [name for names in row for name in names] for row in zip(*read, strict=True)]


def holds_ticks(column: LabelColumn) -> bool:
    """Tell whether a column says yes or no in each row that it has filled in."""
    return any(column.values) and all(map(_is_tick, column.values))


def _is_tick(value: Any) -> bool:
    return isinstance(value, str) and (label_name(value) in _TICKS or label_name(value) in NO_LABEL)


def _read_ticks(column: LabelColumn) -> list[list[str] | None]:
    """Return the column's name for each row that says yes. A blank means no, unless other rows spell that out."""
    names = list(map(label_name, column.values))
    spells_no = any(name and _TICKS.get(name) is False for name in names)
    ticks = (None if spells_no and not name else _TICKS.get(name) for name in names)
    return [None if tick is None else [column.name] if tick else [] for tick in ticks]


def _read_lists(column: LabelColumn, separator: str | None, is_alone: bool) -> list[list[str] | None]:
    """Return each row's labels. An empty cell is a missing label among lists, and the empty set among joined labels."""
    rows = _names_in_rows(column)
    plain = {at: names[0] for at, names in enumerate(rows) if names and isinstance(column.values[at], str)}
    joined = {at: _unbracketed(cell) for at, cell in plain.items()}
    if separator is None:
        separator = _find_separator(column, set(joined.values()))
    parts = {}
    for at, cell in joined.items():
        if fraction := re.search(r"(?<![^,;| ])0\.\d+(?![^,;| ])", cell):
            fix = f"Give labels or 0 and 1, or for a model that gives a number, pass {task_flag('number')}."
            raise AlteronError(f"{column.place(at)} holds the number {fraction[0]}. {fix}")
        is_missing = cell in NO_LABEL if cell else is_alone and not plain[at] and len(joined) < len(rows)
        rows[at] = None
        if not is_missing:
            parts[at] = _split(cell, separator) if separator else [cell]
    for at, names in _read_vectors(column, parts).items():
        rows[at] = names
    if is_alone and len(joined) == len(rows) and (blank := sum(not cell for cell in plain.values())):
        say(f"{column.table.path}: {count(blank, 'row')} with nothing under {column.name!r}: no label applies there.")
    return rows


def _unbracketed(cell: str) -> str:
    """Return joined labels without any brackets around them, as in [a, b] or a database's {a,b}."""
    return cell[1:-1] if cell[:1] + cell[-1:] in ("[]", "{}") else "" if cell == NOTHING else cell


def _find_separator(column: LabelColumn, cells: Collection[str]) -> str:
    """Return the one usual separator that these cells have, or "" for none. Fails if that is not clear."""
    found = [each for each in _SEPARATORS if any(len(_split(cell, each)) > 1 for cell in cells)]
    if len(found) > 1:
        raise AlteronError(
            f"{column.table.path}: the labels under {column.name!r} could be separated by any of "
            f"{listing(map(repr, found))}. Name one with --label-separator."
        )
    for each in () if found else " +/\n":
        if joined := _joined_label(cells, each):
            raise AlteronError(
                f"{column.table.path}: {excerpt(joined)} under {column.name!r} may be one label or several. Pass "
                f"--label-separator {({' ': 'space', chr(10): 'newline'}).get(each, each)}, or --label-separator none."
            )
    return found[0] if found else ""


def _names_in_rows(column: LabelColumn) -> list[list[str] | None]:
    """Return the names in each cell: a plain cell's one, a list's, or the keys that a dict marks as true.

    A vector or a dict that says nothing of any label, as spaCy's empty `cats` does, gives None.
    """
    if (at := holds_entities(column)) is not None:
        fix = f"Pass {task_flag('spans')}, or name another column with --label-column."
        raise OtherTaskError(f"{column.place(at)} holds entities. {fix}", "spans")
    has_dicts = any(isinstance(value, dict) and value for value in column.values)  # else {} is a database's empty list
    rows: list[list[str] | None] = []
    lists = {}
    for at, value in enumerate(column.values):
        if isinstance(value, str):
            rows.append([_name(column, at, value)])
        elif has_dicts and isinstance(value, dict) and all(as_cell(each) in NO_LABEL for each in value.values()):
            rows.append(None)
        else:
            with column.reading(at, "Give a label or a list of labels, or choose another column."):
                names = [_name(column, at, as_cell(item)) for item in _items(value)]
            rows.append(names)
            if isinstance(value, list):
                lists[at] = names
    for at, positions in _read_vectors(column, lists).items():
        rows[at] = positions
    return rows


def _read_vectors(column: LabelColumn, lists: Mapping[int, list[str]]) -> Mapping[int, list[str] | None]:
    """Return the positions of the ones in each row's list, if the lists are vectors. Otherwise, return the lists.

    A vector that is -1 or empty throughout gives None. Fails for any other that is not 0 or 1 for each label.
    """
    filled = {at: items for at, items in lists.items() if not items or any(item not in NO_LABEL for item in items)}
    if not _are_vectors(filled.values()):
        return lists
    [(length, _)] = Counter(len(items) for items in filled.values() if items).most_common(1)
    vectors: dict[int, list[str] | None] = dict.fromkeys(lists)
    for at, items in filled.items():
        if items and (len(items) != length or not set(items) <= {"0", "1"}):
            raise AlteronError(
                f"{column.place(at)} holds {excerpt(', '.join(items))}, which looks like a number for each label. "
                f"Give {length} numbers in every row, each 0 or 1, or list the names of the labels that apply."
            )
        vectors[at] = [str(position) for position, item in enumerate(items) if item == "1"]
    return vectors


def _are_vectors(lists: Collection[list[str]]) -> bool:
    """Tell whether lists hold a number for each label, and not the numbers of the labels that apply.

    They do if all have one length and stay between -1 and 1, or if one has 0 twice.
    """
    numbers = {item for items in lists for item in items if item not in NO_LABEL}
    if not all(_NUMBER.fullmatch(item) and "," not in item for item in numbers):
        return False
    lengths = {len(items) for items in lists}
    are_alike = len(lengths) == 1 and min(lengths) > 1 and all(abs(float(item)) <= 1 for item in numbers)
    return are_alike or any(items.count("0") > 1 for items in lists)


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict) and isinstance(value.get("choices"), list):  # Label Studio's short exports
        value = value["choices"]
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and all(
        isinstance(each or 0, int | float) and (each or 0) <= 1 for each in value.values()
    ):
        return [name for name, each in value.items() if (each or 0) >= 0.5]
    if isinstance(value, dict) and value:
        raise ValueError(f"an object with the keys {excerpt(list(value))}, of which a dotted name can choose one")
    raise ValueError("bytes, or a long list of numbers")


def _name(column: LabelColumn, at: int, cell: str) -> str:
    if cell == NOT_TEXT:
        raise AlteronError(f"{column.place(at)} holds a list of lists or objects. Choose within it by a dotted name.")
    name = label_name(cell)
    if len(name) > 1 and name[0] == name[-1] == '"':
        raise AlteronError(
            f"{column.place(at)}: the label {name} has its quotes. Remove the space after the separator."
        )
    return name
