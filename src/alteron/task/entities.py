"""Taggers that find entities in a text."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from alteron.task.labels import label_name
from alteron.task.output import NO_ANSWER, Output
from alteron.task.sets import NOTHING, SetTask, write_set
from alteron.task.task import Rename, Shape, TextEdit

_STARTS, _ENDS = ("B", "S", "U"), ("E", "L", "S", "U")


class Span(NamedTuple):
    """An entity: its characters in the text, and its type."""

    start: int
    end: int
    label: str


@lru_cache(maxsize=4096)
def spans_in(answer: str) -> tuple[Span, ...]:
    """Return the entities of an answer or a label, in order."""
    return () if answer == NO_ANSWER else tuple(Span(*each) for each in json.loads(answer))


def spans_of_tags(tags: Iterable[str], offsets: Iterable[tuple[int, int]]) -> list[Span]:
    """Return the entities that words' tags mark, in the schemes IO, BIO, BIOES and BILOU, given each word's offsets."""
    spans: list[Span] = []
    open_type = None
    for tag, (start, end) in zip(tags, offsets):
        prefix, kind = (tag[0], tag[2:]) if tag[1:2] in ("-", "_") and tag[0] in "BIELSU" else ("I", tag)
        if tag == "O":
            open_type = None
            continue
        if kind == open_type and prefix not in _STARTS:
            start = spans.pop().start
        spans.append(Span(start, end, kind))
        open_type = None if prefix in _ENDS else kind
    return spans


@dataclass(frozen=True)
class EntitiesTask(SetTask):
    """The task whose answer is a set of typed spans of characters, written as [[0,5,"per"]]."""

    shape: ClassVar[Shape] = "spans"
    result_form: ClassVar[str] = 'a list of {"start": ..., "end": ..., "label": ...}, with offsets in characters'

    def read_label(self, value: Any, text: str) -> str:
        """Return a list of [start, end, type], or of dicts with those, as an answer. Outer spaces are left out."""
        if isinstance(value, (str, Mapping)) or not isinstance(value, Iterable):
            raise ValueError("not a list of [start, end, type]")
        return write_set(span for span in (_read_span(each, text) for each in value) if span.start < span.end)

    def read_result(self, result: Any, text: str) -> tuple[str, float | None]:
        """Return a model's entities, which have no one confidence."""
        return self.read_label(result, text), None

    def parts(self, answer: str) -> Mapping[Hashable, str]:
        """Return each entity with its type."""
        return {span: span.label for span in spans_in(answer)}

    def overlap(self, first: Any, second: Any) -> bool:
        """Tell whether two entities share a character."""
        return bool(first.start < second.end and second.start < first.end)

    def renamed(self, answer: str, rename: Rename) -> str:
        """Return entities with each type renamed or dropped."""
        spans = (span._replace(label=rename(span.label)) for span in spans_in(answer))
        return answer if answer == NO_ANSWER else write_set(span for span in spans if span.label != "-")

    def in_source(self, output: Output, edits: Sequence[TextEdit]) -> Output:
        """Return a follow-up's entities at the source's offsets, without those that lie wholly in added text."""
        if output.label == NO_ANSWER:
            return output
        return output._replace(label=_moved(output.label, [(new, old) for old, new in _changes(edits)]))

    def in_followup(self, label: str, edits: Sequence[TextEdit]) -> str:
        """Return a source's entities at the follow-up's offsets."""
        return _moved(label, _changes(edits))

    def show(self, answer: str, text: str) -> str:
        """Return each entity's words, with its type in brackets."""
        named = (f"{text[span.start : span.end] or '...'} ({span.label})" for span in spans_in(answer))
        return answer if answer == NO_ANSWER else ", ".join(named) or NOTHING


def _read_span(item: Any, text: str) -> Span:
    if isinstance(item, Mapping):
        label = next((item[key] for key in ("label", "entity_group", "type") if key in item), None)
        item = item.get("start"), item.get("end"), label
    if not isinstance(item, (list, tuple)) or len(item) != len(Span._fields) or None in item:
        raise ValueError("an entity is not [start, end, type]")
    start, end = int(item[0]), int(item[1])
    if not 0 <= start < end <= len(text):
        raise ValueError(f"an entity runs from {start} to {end}, in a text of {len(text)} characters")
    words = text[start:end]
    return Span(start + len(words) - len(words.lstrip()), start + len(words.rstrip()), label_name(item[2]))


_Change = tuple[range, range]
"""The characters that an edit covers in one text, and those that stand for them in the other."""


def _changes(edits: Sequence[TextEdit]) -> list[_Change]:
    changes, shift = [], 0
    for edit in edits:
        start = edit.start + shift
        changes.append((range(edit.start, edit.end), range(start, start + len(edit.replacement))))
        shift += len(edit.replacement) - (edit.end - edit.start)
    return changes


def _moved(answer: str, changes: Sequence[_Change]) -> str:
    spans = (
        Span(_place(span.start, changes, is_end=False), _place(span.end, changes, is_end=True), span.label)
        for span in spans_in(answer)
    )
    return write_set(span for span in spans if span.start < span.end)


def _place(offset: int, changes: Sequence[_Change], is_end: bool) -> int:
    """Return an entity's start or end in the other text. Within an edit of another length, it takes in all of that."""
    character, shift = offset - is_end, 0
    for here, there in changes:
        if character < here.start:
            break
        if character in here and len(here) != len(there):
            return there.stop if is_end else there.start
        shift = there.stop - here.stop
    return offset + shift
