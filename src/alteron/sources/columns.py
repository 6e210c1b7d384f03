"""Which columns of a table hold the texts, the label and the id."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError, excerpt, listing
from alteron.masking import mask
from alteron.sources.header import check_header, header_hint
from alteron.sources.labels.classes import holds_ticks
from alteron.sources.labels.column import LabelColumn, OtherTaskError, task_flag
from alteron.sources.labels.spans import holds_entities, tokens_in
from alteron.sources.names import (
    HYPOTHESIS,
    LABEL,
    LABELS_BY_SHAPE,
    OPINION,
    PAIRS,
    PREMISE,
    SCORE,
    SPANS,
    TEXT,
    TOKENS,
    plain_name,
)
from alteron.sources.rows import RawTable, value_of
from alteron.task.inputs import PAIR
from alteron.task.tasks import TASKS, Task

__all__ = ["Columns", "describe_columns", "find_columns", "pair_names", "plain_name"]


@dataclass(frozen=True)
class Columns:
    """The positions, from 0, of a table's text, label, id and slice columns. None stands for a missing column."""

    texts: tuple[int, ...]
    """The two texts of a pair, or the parts of a single text."""
    labels: tuple[int, ...]
    """Only a set of labels may have several columns. An unlabelled table has none."""
    id: int | None
    slices: dict[str, int | None]
    is_pair: bool = False
    tokens: int | None = None
    """The tokens to which tags belong, where a table has them beside the text."""

    @property
    def label(self) -> int | None:
        """The first column of labels."""
        return self.labels[0] if self.labels else None


def find_columns(table: RawTable, params: CorpusParams, slices: Sequence[str], labelled: bool = True) -> Columns:
    """Return which columns hold the texts, the label, the id and each slice.

    A column that `params` gives by name or number is used. Otherwise it is found by its usual names. Fails if a text or
    the label is missing or ambiguous, or if a header seems to have been mistaken for an example, or the reverse.
    A table that is not `labelled` needs no label, and if it has one column, that is the text.
    """
    task = TASKS[params.task]
    if table.names == "fixed":  # the flags are then for the files that it is pooled with
        if task.takes_pairs:
            raise AlteronError(
                f"{table.path}: this layout holds single texts, and {task.name} needs pairs. Give a table."
            )
        params = CorpusParams(task=params.task)
    chosen = params.text_columns
    if task.may_take_pairs and (len(chosen) == 2 if chosen else pair_names(table.header)):
        task = task.for_pairs()
    if not labelled and len(table.header) == 1 and not task.takes_pairs:
        return Columns((0,), (), None, dict.fromkeys(slices))
    texts = _text_columns(table, task, chosen)
    labels = _label_columns(table, task, params.label_columns) if labelled else ()
    if len({*texts, *labels}) < len(texts) + len(labels):
        raise AlteronError(
            f"{table.path}: one column is used twice. Check --text-column and --label-column.{header_hint(table)}"
        )
    if labels:
        check_header(table, texts[0], labels[0])
    own_id, tokens = _first_named(table, ("input_id", "id")), _first_named(table, TOKENS)
    return Columns(texts, labels, own_id, {name: _by_name(table, name) for name in slices}, task.takes_pairs, tokens)


def describe_columns(table: RawTable, columns: Columns) -> str:
    """Return which columns are read, as in "text from 'Tweet', label from 'Stance'"."""
    parts = (("text", columns.texts), ("label", columns.labels))
    name = "column {}".format if table.names == "numbers" else excerpt
    return ", ".join(
        f"{kind} from {' and '.join(name(table.header[at]) for at in each)}" for kind, each in parts if each
    )


def pair_names(header: Sequence[str]) -> tuple[Sequence[str], Sequence[str]] | None:
    """Return the usual names for a pair's first and second text, of the first kind that a header has, or None."""
    names = set(map(plain_name, header))
    return next((pair for pair in PAIRS if all(names.intersection(each) for each in pair)), None)


def _text_columns(table: RawTable, task: Task, chosen: Sequence[str]) -> tuple[int, ...]:
    """Return the positions of the texts that were chosen, or else of those with usual names."""
    if task.takes_pairs and len(chosen) not in (0, 2):
        raise AlteronError(
            f"--text-column: the {task.name} task takes 2 ({', then '.join(task.fields)}), "
            f"but got {len(chosen)}: {listing(chosen)}."
        )
    if task.shape == "spans" and len(chosen) > 1:
        raise AlteronError(f"--text-column: entities lie in one text, but got {listing(chosen)}. Name one.")
    if chosen:
        return tuple(_require_column(table, TEXT, name, "--text-column") for name in chosen)
    roles: Sequence[Sequence[str]] = [TEXT]
    if task.takes_pairs:
        roles = (PREMISE, HYPOTHESIS) if task.fields == PAIR else pair_names(table.header) or PAIRS[0]
    elif _first_named(table, TEXT) is None:
        tokens = _first_named(table, TOKENS)
        if tokens is not None and (task.shape == "spans" or tokens_in(table.rows[0][1][tokens])):
            return (tokens,)
        if table.header[:2] == ["id", "data"]:  # as doccano's older releases export it
            return (1,)
    return tuple(_require_column(table, usual, None, "--text-column") for usual in roles)


def _label_columns(table: RawTable, task: Task, chosen: Sequence[str]) -> tuple[int, ...]:
    """Return the positions of the labels that were chosen, or else that of the one with a usual name."""
    if len(chosen) > 1 and task.shape != "labels":
        raise AlteronError(
            f"--label-column: the {task.name} task takes 1, but got {listing(chosen)}. "
            f"If each column is a label that a text may have, pass {task_flag('labels')}."
        )
    if chosen:
        return tuple(_require_column(table, LABEL, name, "--label-column") for name in chosen)
    groups = LABELS_BY_SHAPE[task.shape]
    if table.annotated:
        fitting = [name for name in table.annotated if _are_entities(table, name) == (task.shape == "spans")]
        if len(names := fitting or table.annotated) > 1:
            raise AlteronError(
                f"{table.path}: the label could be in any of {listing(names)}. Choose with --label-column."
            )
        groups = (tuple(names),)
    usual = next((names for names in groups if _first_named(table, names) is not None), None)
    if usual is None:
        raise _no_label_column(table, task)
    if _first_named(table, OPINION) is not None and set(OPINION) <= set(usual):
        usual = tuple(name for name in usual if name != "target")
    return (_require_column(table, usual, None, "--label-column"),)


def _are_entities(table: RawTable, name: str) -> bool:
    position = _by_name(table, name)
    return position is not None and holds_entities(LabelColumn(table, position)) is not None


def _no_label_column(table: RawTable, task: Task) -> AlteronError:
    """Return the error for a table without a usual label column, which names any task whose labels it seems to have."""
    message = f"{table.path}: no label column. Found: {_found(table)}. Name one with --label-column."
    if task.shape != "spans" and _first_named(table, SPANS) is not None:
        return OtherTaskError(f"{message} For entities, pass {task_flag('spans')}.", "spans")
    ticked = [name for at, name in enumerate(table.header) if name and holds_ticks(LabelColumn(table, at))]
    if len(ticked) > 1:
        flags = " ".join(f"--label-column {shlex.quote(name)}" for name in ticked)
        return AlteronError(f"{message} If a text may have several labels, pass {task_flag('labels')} {flags}")
    if _first_named(table, SCORE) is not None:
        return AlteronError(f"{message} For a model that gives a number, pass {task_flag('number')}.")
    return AlteronError(message + header_hint(table))


def _first_named(table: RawTable, names: Sequence[str]) -> int | None:
    return next((at for name in names if (at := _by_name(table, name)) is not None), None)


def _found(table: RawTable) -> str:
    """Return a table's columns for a message. Those that have only numbers come with their first cells.

    The keys of an object follow, as dotted names.
    """
    found = [mask(name[:200])[:40] for name in table.header]
    if table.names == "keys":
        for name, cell in zip(table.header, table.rows[0][1], strict=False):
            if isinstance(value := value_of(cell), dict):
                found += [mask(f"{name}.{key}"[:200])[:40] for key in value]
    if table.names == "numbers":
        found = [f"{name} ({excerpt(cell, 30)})" for name, cell in zip(found, table.rows[0][1], strict=False)]
    return listing(found, most=40)


def _require_column(table: RawTable, usual: Sequence[str], chosen: str | None, flag: str) -> int:
    """Return the position of the column `chosen`, by name or number, or without one, of that with a usual name."""
    position = _by_usual_name(table, usual, flag) if chosen is None else _by_name(table, chosen)
    if position is None and chosen and chosen.isdecimal() and 1 <= int(chosen) <= len(table.header):
        position = int(chosen) - 1
    if position is None:
        missing = f"{usual[0]} column" if chosen is None else f"column {chosen!r}"
        raise AlteronError(
            f"{table.path}: no {missing}. Found: {_found(table)}. Name one with {flag}.{header_hint(table)}"
        )
    return position


def _by_usual_name(table: RawTable, usual: Sequence[str], flag: str) -> int | None:
    """Return the position of the column with a usual name, or None. Fails for several, unless one is `usual[0]`."""
    found = [at for name in usual if (at := _by_name(table, name)) is not None]
    if len(found) > 1:
        names = [table.header[at] for at in found]
        if plain_name(names[0]) != usual[0]:
            kind = flag.removeprefix("--").removesuffix("-column")
            raise AlteronError(f"{table.path}: the {kind} could be in any of {listing(names)}. Choose with {flag}.")
        say(f"{table.path}: using the column {names[0]!r}, and not {listing(names[1:])}. To change that, pass {flag}.")
    return found[0] if found else None


def _by_name(table: RawTable, name: str) -> int | None:
    """Return the position of the column with this name, in any case and spacing, or None. Fails if two have it."""
    found = [at for at, each in enumerate(table.header) if plain_name(each) == plain_name(name)]
    if len(found) > 1:
        raise AlteronError(
            f"{table.path}: two columns are named {name!r}. Rename one, or choose by number.{header_hint(table)}"
        )
    return found[0] if found else None
