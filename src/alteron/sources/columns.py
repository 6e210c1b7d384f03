"""Which columns of a table hold the texts, the label and the id."""

from collections.abc import Sequence
from dataclasses import dataclass

from alteron.config.params import CorpusParams
from alteron.errors import AlteronError, listing
from alteron.sources.table import Table

_SINGLE = {"text": ("text", "sentence", "review")}
_PAIR = {"premise": ("premise", "sentence1"), "hypothesis": ("hypothesis", "sentence2")}
_LABEL = ("label", "gold_label")
_ID = ("input_id", "id")


@dataclass(frozen=True)
class Columns:
    """Positions in a row, from 0."""

    texts: tuple[int, ...]
    label: int
    id: int | None
    slices: dict[str, int | None]


def find_columns(table: Table, params: CorpusParams, slices: Sequence[str]) -> Columns:
    roles = _PAIR if params.task == "nli" else _SINGLE
    if params.text_columns and len(params.text_columns) != len(roles):
        raise AlteronError(
            f"--text-column: the {params.task} task takes {len(roles)} ({', then '.join(roles)}), "
            f"but got {len(params.text_columns)}: {listing(params.text_columns)}."
        )
    chosen = params.text_columns or [None] * len(roles)
    texts = tuple(
        _require(table, role, usual, name, "--text-column")
        for (role, usual), name in zip(roles.items(), chosen, strict=True)
    )
    label = _require(table, "label", _LABEL, params.label_column, "--label-column")
    if len({*texts, label}) <= len(texts):
        raise AlteronError(f"{table.path}: one column is used twice. Check --text-column and --label-column.")
    return Columns(texts, label, _by_name(table, _ID), {name: _by_name(table, [name]) for name in slices})


def _require(table: Table, role: str, usual: Sequence[str], chosen: str | None, flag: str) -> int:
    position = _by_name(table, usual if chosen is None else [chosen])
    if position is None and chosen and chosen.isdecimal() and 1 <= int(chosen) <= len(table.header):
        position = int(chosen) - 1
    if position is None:
        missing = f"{role} column" if chosen is None else f"column {chosen!r}"
        found = listing(name[:40] for name in table.header)
        title = "" if all(table.header) else " If that is a title above the header, remove it."
        raise AlteronError(f"{table.path}: no {missing}. Found: {found}. Name one with {flag}.{title}")
    return position


def _by_name(table: Table, names: Sequence[str]) -> int | None:
    header = [name.casefold() for name in table.header]
    for name in (name.strip().casefold() for name in names):
        if header.count(name) > 1:
            raise AlteronError(f"{table.path}: two columns are named {name!r}. Rename one, or choose by number.")
        if name in header:
            return header.index(name)
    return None
