"""Entities' offsets, however the tool that wrote them counted characters."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from alteron.console import say
from alteron.errors import AlteronError, excerpt
from alteron.sources.rows import as_cell, value_of
from alteron.task.entities import Span

_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_IN_WORD = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Variation_Selector}]]{2}", regex.V1)
# These put no spaces between words or, in Korean, none between a name and its particle.
ENDS_ANYWHERE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Hangul}]")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_SHIFTS = {
    (0, 1): "include the end. Add 1 to each end",
    (-1, 0): "count from 1 and include the end. Take 1 from each start",
    (-1, -1): "count from 1. Take 1 from each start and end",
}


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


def _utf8(character: str) -> int:
    return len(character.encode(errors="surrogatepass"))


_COUNTS: dict[str, Width] = {
    "characters": len,
    "UTF-16 units": _utf16,  # as tools that run in a browser do
    "characters, with one for a line end": lambda character: 1,
    "UTF-16 units, with one for a line end": lambda character: _utf16(character[-1]),
    # Reading separated text turns each line end into a line feed.
    "characters, with two for a line end": lambda character: 2 if character == "\n" else len(character),
    "UTF-16 units, with two for a line end": lambda character: 2 if character == "\n" else _utf16(character),
    "UTF-8 bytes": _utf8,
}


def choose_count(path: object, rows: Sequence[tuple[str, Sequence[Mark]]]) -> Width:
    """Return the way of counting under which most of a file's entities fit their texts, and say so if it is unusual.

    Each row is a text's cell with its entities. If two ways fit alike, characters are counted, with a warning.
    """
    rows = [(cell, marks) for cell, marks in rows if marks and not _counts_alike(cell, _utf8)]
    placed = {name: [_offsets(cell, marks, width) for cell, marks in rows] for name, width in _COUNTS.items()}
    fits = {
        name: sum(
            _fit(cell, mark, *ends)
            for (cell, marks), row in zip(rows, offsets, strict=True)
            for mark, ends in zip(marks, row, strict=True)
        )
        for name, offsets in placed.items()
    }
    if all(ENDS_ANYWHERE.search(cell) and all(mark.end <= len(cell) for mark in marks) for cell, marks in rows):
        del fits["UTF-8 bytes"]  # in these scripts, only running past the end shows them
    best = max(fits, key=fits.__getitem__)
    if rival := next((name for name in fits if fits[name] == fits[best] and placed[name] != placed[best]), None):
        fix = "To settle it, give each entity its words under `text`."
        say(f"{path}: taking the offsets to count {best}, though they may count {rival}. {fix}", "yellow")
    elif _COUNTS[best] is not len:
        say(f"{path}: the offsets count {best}.")
    return _COUNTS[best]


def check_whole_words(path: object, rows: Sequence[tuple[str, Sequence[Mark]]], width: Width) -> None:
    """Fail if most of a file's entities start or end inside a word, and name what their offsets probably count.

    Entities that come with their words are left to `place`. Scripts in which one may end anywhere are not judged.
    """
    placed = [
        (cell, start, end)
        for cell, marks in rows
        if not ENDS_ANYWHERE.search(cell)
        for mark, (start, end) in zip(marks, _offsets(cell, marks, width), strict=True)
        if mark.words is None and 0 <= start < end <= len(cell)
    ]
    cut = [text[start:end] for text, start, end in placed if _cuts_word(text, start, end)]
    if 2 * len(cut) > len(placed):
        raise AlteronError(
            f"{path}: the offsets cut a word in {len(cut):,} of {len(placed):,} entities, as in {excerpt(cut[0])}. "
            f"They {_likely_count(placed)}. If they are right, give each entity its words under `text`."
        )


def _likely_count(placed: Sequence[tuple[str, int, int]]) -> str:
    """Return what offsets that cut words seem to count, and how to mend them, given each text, start and end."""
    whole = {
        advice: sum(_is_whole(text, start + to_start, end + to_end) for text, start, end in placed)
        for (to_start, to_end), advice in _SHIFTS.items()
    }
    best = max(whole, key=whole.__getitem__)
    if 2 * whole[best] > len(placed):
        return f"seem to {best}"
    if all(end <= len(_TOKEN.findall(text)) for text, _, end in placed):
        return "seem to count tokens. Give offsets in characters, or a tag for each token"
    return "must count the characters of the text as it is given, from 0 and with the end left out"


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


def _counts_alike(cell: str, width: Width) -> bool:
    """Tell whether each character of a cell is sure to count for one."""
    return "\n" not in cell and (cell.isascii() or (width is not _utf8 and max(cell) <= "\uffff"))


def _offsets(cell: str, marks: Sequence[Mark], width: Width) -> list[tuple[int, int]]:
    """Return each entity's start and end in the cell's text. -1 stands for an offset at which no character starts."""
    if _counts_alike(cell, width):
        return [(mark.start, mark.end) for mark in marks]
    widths = map(width, _CHARACTER.findall(str(value_of(cell))))
    index = {offset: at for at, offset in enumerate(accumulate(widths, initial=0))}
    return [(index.get(mark.start, -1), index.get(mark.end, -1)) for mark in marks]


def _fit(text: str, mark: Mark, start: int, end: int) -> int:
    """Return how well an entity lies at these offsets: best on its own words, or else on whole words."""
    if not 0 <= start < end <= len(text):
        return -2
    words = text[start:end]
    if mark.words is not None:
        return 2 * (as_cell(mark.words).strip() == words.strip())
    return 1 + (words[0].isalnum() and words[-1].isalnum()) if _is_whole(text, start, end) else 0


def _is_whole(text: str, start: int, end: int) -> bool:
    """Tell whether these offsets cover whole words of the text, and no space around them."""
    words = text[start:end]
    return 0 <= start < end <= len(text) and words == words.strip() and not _cuts_word(text, start, end)


def _cuts_word(text: str, start: int, end: int) -> bool:
    """Tell whether these offsets start or end inside a word, or hold no word at all."""
    return text[start:end].isspace() or any(at and _IN_WORD.match(text, at - 1) for at in (start, end))


def _letters(words: str) -> str:
    return re.sub(r"\\[nr]|\W", "", words.casefold())  # Label Studio spells out a line end
