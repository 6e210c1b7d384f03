"""Which columns of a table hold the texts, the label and the id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError, excerpt, listing
from alteron.masking import mask
from alteron.sources.rows import RawTable
from alteron.task.labels import INVISIBLE, label_name
from alteron.task.tasks import TASKS

# The usual names of each kind of column. The first is the one that messages use, and wins where a file has several.
_TEXT = (
    *("text", "sentence", "review", "review_text", "content", "body", "tweet", "tweet_text", "message"),
    *("comment", "comment_text", "document", "utterance", "sms"),
)
PREMISE = ("premise", "sentence1", "sentence_1", "sentence_a", "text1", "text_a")
HYPOTHESIS = ("hypothesis", "sentence2", "sentence_2", "sentence_b", "text2", "text_b")
_LABEL = ("label", "labels", "gold_label", "sentiment", "polarity", "category", "class", "target", "topic", "intent")
_ANY_TEXT = {*_TEXT, *PREMISE, *HYPOTHESIS}

_NO_HEADER = "pass --no-header and give the columns by number, from 1"


@dataclass(frozen=True)
class Columns:
    """The positions, from 0, of a table's text, label, id and slice columns. None stands for a missing column."""

    texts: tuple[int, ...]
    """A premise and a hypothesis, or the parts of a single text."""
    label: int | None
    id: int | None
    slices: dict[str, int | None]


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
                f"{table.path}: a folder per class holds single texts, and {task.name} needs pairs. Give a file."
            )
        params = CorpusParams(task=params.task)
    chosen = params.text_columns
    if task.takes_pairs and len(chosen) not in (0, 2):
        raise AlteronError(
            f"--text-column: the {task.name} task takes 2 ({', then '.join(task.fields)}), "
            f"but got {len(chosen)}: {listing(chosen)}."
        )
    roles = [PREMISE, HYPOTHESIS] if task.takes_pairs else [_TEXT] * max(len(chosen), 1)
    if not labelled and len(table.header) == 1 and not task.takes_pairs:
        return Columns((0,), None, None, dict.fromkeys(slices))
    texts = tuple(_require_column(table, usual, name, "--text-column") for usual, name in zip_longest(roles, chosen))
    label = _require_column(table, _LABEL, params.label_column, "--label-column") if labelled else None
    if label in texts or len(set(texts)) < len(texts):
        raise AlteronError(
            f"{table.path}: one column is used twice. Check --text-column and --label-column.{_header_hint(table)}"
        )
    if label is not None:
        _check_header(table, texts[0], label)
    own_id = next((at for name in ("input_id", "id") if (at := _by_name(table, name)) is not None), None)
    return Columns(texts, label, own_id, {name: _by_name(table, name) for name in slices})


def _require_column(table: RawTable, usual: Sequence[str], chosen: str | None, flag: str) -> int:
    """Return the position of the column `chosen`, by name or number, or without one, of that with a usual name."""
    position = _by_usual_name(table, usual, flag) if chosen is None else _by_name(table, chosen)
    if position is None and chosen and chosen.isdecimal() and 1 <= int(chosen) <= len(table.header):
        position = int(chosen) - 1
    if position is None:
        missing = f"{usual[0]} column" if chosen is None else f"column {chosen!r}"
        found = [mask(name[:200])[:40] for name in table.header]
        if table.names == "numbers":
            found = [f"{name} ({excerpt(cell, 30)})" for name, cell in zip(found, table.rows[0][1], strict=False)]
        raise AlteronError(
            f"{table.path}: no {missing}. Found: {listing(found, most=40)}. Name one with {flag}.{_header_hint(table)}"
        )
    return position


def _by_usual_name(table: RawTable, usual: Sequence[str], flag: str) -> int | None:
    """Return the position of the column with a usual name, or None. Fails for several, unless one is `usual[0]`."""
    found = [at for name in usual if (at := _by_name(table, name)) is not None]
    if len(found) > 1:
        names = [table.header[at] for at in found]
        if plain_name(names[0]) != usual[0]:
            raise AlteronError(f"{table.path}: the {usual[0]} could be in any of {listing(names)}. Choose with {flag}.")
        say(f"{table.path}: using the column {names[0]!r}, and not {listing(names[1:])}. To change that, pass {flag}.")
    return found[0] if found else None


def _by_name(table: RawTable, name: str) -> int | None:
    """Return the position of the column with this name, in any case and spacing, or None. Fails if two have it."""
    found = [at for at, each in enumerate(table.header) if plain_name(each) == plain_name(name)]
    if len(found) > 1:
        raise AlteronError(
            f"{table.path}: two columns are named {name!r}. Rename one, or choose by number.{_header_hint(table)}"
        )
    return found[0] if found else None


def plain_name(name: str) -> str:
    """Return the form in which column names are compared: in lower case, with "_" for spaces and nothing invisible."""
    return "_".join(name.translate(INVISIBLE).casefold().split())


def _header_hint(table: RawTable) -> str:
    """Return advice to add to an error if the first row was taken for the header, and otherwise nothing."""
    if table.names != "first row":
        return ""
    if not all(table.header):
        return f" If that is a title above the header, remove it. If there is no header, {_NO_HEADER}."
    return f" If there is no header, {_NO_HEADER}. Remove any lines above a header."


def _check_header(table: RawTable, text: int, label: int) -> None:
    """Fail if an example looks like a header, which would add a class, or the header like an example, to be lost."""
    if table.names not in ("first row", "numbers"):
        return
    heading = label_name(table.header[label])
    text_headings, label_headings = {*_ANY_TEXT, plain_name(table.header[text])}, {*_LABEL, heading}
    suspects = table.rows if table.names == "first row" else table.rows[:1]
    for number, cells in suspects:
        if label_name(cells[label]) in label_headings and plain_name(cells[text]) in text_headings:
            fix = "Leave out --no-header" if table.names == "numbers" else "Keep one header, with nothing above it"
            raise AlteronError(f"{table.path}, {table.unit} {number}: this is a header, not an example. {fix}.")
    if all(map(str.isdecimal, table.header)) or heading in _LABEL:  # pandas numbers the columns that have no names
        return
    labels = (label_name(cells[label]) for _, cells in table.rows)
    if re.fullmatch(r"-|-?\d+", heading) or (heading and heading in labels):
        raise AlteronError(
            f"{table.path}: the first row looks like an example labelled {heading!r}, not a header. "
            f"If so, {_NO_HEADER}. Otherwise rename that column."
        )
    if table.names == "first row" and plain_name(table.header[text]) not in _ANY_TEXT:
        say(f"{table.path}: the header is {excerpt(', '.join(table.header))}. If that is an example, {_NO_HEADER}.")
