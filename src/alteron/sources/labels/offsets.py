"""Entities' offsets, however the tool that wrote them counted characters."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from alteron.console import say
from alteron.errors import excerpt
from alteron.sources.rows import as_cell, value_of
from alteron.task.entities import Span

_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_IN_WORD = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Variation_Selector}]]{2}", regex.V1)


class Mark(NamedTuple):
    """An entity as a file gives it, with its words if the file repeats them."""

    start: int
    end: int
    label: str
    words: str | None = None


Width = Callable[[str], int]
"""How many units a character counts for. A Windows line end is one character here."""


def _utf16(character: str) -> int:
    return len(character) + (character > "\uffff")


_COUNTS: dict[str, Width] = {
    "characters": len,
    "UTF-16 units": _utf16,  # as tools that run in a browser do
    "characters, with one for a line end": lambda character: 1,
    "UTF-16 units, with one for a line end": lambda character: _utf16(character[-1]),
    # Reading separated text turns each line end into a line feed.
    "characters, with two for a line end": lambda character: 2 if character == "\n" else len(character),
    "UTF-16 units, with two for a line end": lambda character: 2 if character == "\n" else _utf16(character),
}


def choose_count(path: object, rows: Sequence[tuple[str, Sequence[Mark]]]) -> Width:
    """Return the way of counting under which most of a file's entities fit their texts, and say so if it is unusual.

    Each row is a text's cell with its entities. If two ways fit alike, characters are counted, with a warning.
    """
    rows = [(cell, marks) for cell, marks in rows if marks and not _counts_alike(cell)]
    placed = {name: [_offsets(cell, marks, width) for cell, marks in rows] for name, width in _COUNTS.items()}
    fits = {
        name: sum(
            _fit(cell, mark, *ends)
            for (cell, marks), row in zip(rows, offsets, strict=True)
            for mark, ends in zip(marks, row, strict=True)
        )
        for name, offsets in placed.items()
    }
    best = max(fits, key=fits.__getitem__)
    if rival := next((name for name in fits if fits[name] == fits[best] and placed[name] != placed[best]), None):
        fix = "To settle it, give each entity its words under `text`."
        say(f"{path}: taking the offsets to count {best}, though they may count {rival}. {fix}", "yellow")
    elif _COUNTS[best] is not len:
        say(f"{path}: the offsets count {best}.")
    return _COUNTS[best]


def place(cell: str, marks: Sequence[Mark], width: Width) -> list[Span]:
    """Return entities at their offsets in the cell's text. Raises ValueError for one that does not fit it."""
    spans = []
    for mark, (start, end) in zip(marks, _offsets(cell, marks, width), strict=True):
        if not 0 <= start < end <= len(cell):
            raise ValueError(f"an entity runs from {mark.start} to {mark.end}, in a text of {len(cell)} characters")
        if mark.words is not None and _letters(mark.words) != _letters(cell[start:end]):
            raise ValueError(
                f"{mark.start} to {mark.end} is {excerpt(cell[start:end])} in the text, and not {excerpt(mark.words)}"
            )
        spans.append(Span(start, end, mark.label))
    return spans


def _counts_alike(cell: str) -> bool:
    return "\n" not in cell and max(cell, default="") <= "\uffff"


def _offsets(cell: str, marks: Sequence[Mark], width: Width) -> list[tuple[int, int]]:
    """Return each entity's start and end in the cell's text. -1 stands for an offset at which no character starts."""
    if _counts_alike(cell):
        return [(mark.start, mark.end) for mark in marks]
    widths = map(width, _CHARACTER.findall(str(value_of(cell))))
    index = {offset: at for at, offset in enumerate(accumulate(widths, initial=0))}
    return [(index.get(mark.start, -1), index.get(mark.end, -1)) for mark in marks]


def _fit(text: str, mark: Mark, start: int, end: int) -> int:
    """Return how well an entity lies at these offsets: best on its own words, or else on whole words."""
    if not 0 <= start < end:
        return -2
    words = text[start:end]
    if mark.words is not None:
        return 2 * (as_cell(mark.words).strip() == words.strip())
    cuts_word = any(at and _IN_WORD.match(text, at - 1) for at in (start, end))
    return 0 if cuts_word or words != words.strip() else 1 + (words[0].isalnum() and words[-1].isalnum())


def _letters(words: str) -> str:
    return re.sub(r"\\[nr]|\W", "", words.casefold())  # Label Studio spells out a line end
