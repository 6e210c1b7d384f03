"""Sets of labels or entities as a person types them into a cell of to_label.csv, and as its answers are shown there.

Nobody can count offsets by hand, so an entity is quoted: `Boston (loc)`, or `Boston (loc #2)` for its second mention.
"""

import re
from contextlib import suppress

from alteron.errors import excerpt
from alteron.masking import MASK
from alteron.sources.labels.column import decode
from alteron.sources.labels.offsets import ENDS_ANYWHERE
from alteron.task.entities import Span, spans_in
from alteron.task.labels import label_name
from alteron.task.sets import NOTHING
from alteron.task.task import Task

_SEPARATORS = "[,;|\n]"
_ENTITY = re.compile(rf"(?P<words>.+?)\((?P<type>[^()#]+)(?:#(?P<number>\d+) *)?\) *(?:{_SEPARATORS}\s*|\Z)", re.DOTALL)
_IN_WORD = re.compile(rf"[\w{MASK}]{{2}}")


def how_to_type(task: Task) -> str:
    """Return the sentence that says what a cell should hold."""
    example = "Maria Lopez (per), Boston (loc)" if task.shape == "spans" else "one label, another"
    return f"Write it as in {example!r}, or {NOTHING} if nothing applies. Leave the cell empty where you are unsure."


def read_typed(cell: str, text: str, task: Task, separator: str | None = None) -> str:
    """Return a cell's labels or entities as an answer, given the text as it was shown. A list is read as in the data.

    `separator` joins labels as well as the usual ones do. Raises ValueError, with the cause, if it cannot be read.
    """
    value = decode(cell)
    if not isinstance(value, str):
        return task.read_label(value, text)
    if label_name(value) == NOTHING:
        return task.read_label([], text)
    if task.shape == "spans":
        return task.read_label(_read_entities(value.strip(), text), text)
    return task.read_label(re.split(_SEPARATORS, value.replace(separator, ",") if separator else value), text)


def as_typed(answer: str, text: str, task: Task) -> str:
    """Return a set in a form that can be copied into `label`: in words or, if those would be misread, as a list."""
    typed = task.show(answer, text)
    if task.shape == "spans":
        typed = ", ".join(_quote(span, text) for span in spans_in(answer)) or NOTHING
    with suppress(ValueError):
        if read_typed(typed, text, task) == answer:
            return typed
    return answer


def _quote(span: Span, text: str) -> str:
    words = " ".join(text[span.start : span.end].split())
    places, n_likely = _mentions(words, text)
    number = places.index((span.start, span.end)) + 1
    return f"{words} ({span.label})" if number == n_likely == 1 else f"{words} ({span.label} #{number})"


def _read_entities(cell: str, text: str) -> list[Span]:
    spans, at = [], 0
    while at < len(cell):
        if not (found := _ENTITY.match(cell, at)) or not (words := found["words"].strip()):
            raise ValueError(f"{excerpt(cell[at:])} is not some words with their type in brackets")
        places, n_likely = _mentions(words, text)
        if not places:
            raise ValueError(f"{excerpt(words)} is not in the text. Copy the words exactly, capitals included")
        if n_likely > 1 and not found["number"]:
            second = excerpt(f"{words} ({found['type']} #2)")
            raise ValueError(f"{excerpt(words)} is in the text {n_likely} times. Number each one, as in {second}")
        number = int(found["number"] or 1)
        if not 1 <= number <= len(places):
            raise ValueError(f"{excerpt(words)} has no mention #{number}: the text has {n_likely}, counting from 1")
        spans.append(Span(*places[number - 1], found["type"]))
        at = found.end()
    return spans


def _mentions(words: str, text: str) -> tuple[list[tuple[int, int]], int]:
    """Return each place of some words in a text, and how many of the first of those a person could mean.

    Those are the places where they stand as whole words, if there are any. Places within longer words come after.
    """
    pattern = r"\s+".join(map(re.escape, words.split()))
    places = [found.span(1) for found in re.finditer(f"(?=({pattern}))", text)]
    within = [place for place in places if any(_splits_word(text, offset) for offset in place)]
    whole = sorted(set(places) - set(within))
    return [*whole, *within], len(whole or within)


def _splits_word(text: str, offset: int) -> bool:
    around = text[max(0, offset - 1) : offset + 1]
    return bool(_IN_WORD.match(around) and not ENDS_ANYWHERE.search(around))
