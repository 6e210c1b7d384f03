"""Users' texts as reports may show them: whole, without addresses and long numbers, or not at all."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from os.path import commonprefix
from typing import Any

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.config.policy import Examples
from alteron.masking import blank, mask, private_spans
from alteron.relations.interface import Edit, Followup, apply_edits, read_edits, write_edits
from alteron.task.inputs import Texts
from alteron.task.task import Task

NOT_SHOWN = "(not shown)"

_PIECE = re.compile(r"\w{3,}|\d+")

_ANSWERS = ["source_label", *(field.name for field in fields(ChangedPair) if "prediction" in field.name)]

_Spans = list[tuple[int, int]]


def shown_texts(texts: Texts, examples: Examples) -> Texts:
    """Return an unedited input as it may be shown."""
    if examples == "none":
        return (NOT_SHOWN,) * len(texts)
    return texts if examples == "full" else tuple(map(mask, texts))


def shown_id(input_id: str, examples: Examples) -> str:
    """Return a row's id as it may be shown. A number stays, since it is how the row is found; an address does not."""
    return mask(input_id) if examples != "full" and "@" in input_id else input_id


def shown_change(change: ChangedPair, examples: Examples) -> ChangedPair:
    """Return a changed pair with its texts and edits as they may be shown."""
    if examples == "none":
        source = shown_texts(change.source, examples)
        followup = Followup(source, ())
    elif examples == "masked" and any(map(private_spans, (*change.source, change.input_id))):
        source, followup = masked_pair(change.source, read_edits(change.edits), change.source)
    else:
        return change
    edited = followup.texts if change.is_pair else ("",)
    return replace(
        change,
        input_id=shown_id(change.input_id, examples),
        source_text=source[0],
        source_text_pair="".join(source[1:]),
        followup_text=edited[0],
        followup_text_pair="".join(edited[1:]),
        edits=write_edits(followup.edits),
    )


def in_words(change: ChangedPair, task: Task) -> ChangedPair:
    """Return a change with its label and answers for a reader. An entity is quoted from the source as that is shown."""
    text = "" if change.source_text == NOT_SHOWN else change.source_text
    answers = {name: getattr(change, name) for name in _ANSWERS}
    shown: dict[str, Any] = {name: value and task.show(value, text) for name, value in answers.items()}
    return replace(change, **shown)


def masked_pair(source: Texts, edits: Sequence[Edit], origin: Texts) -> tuple[Texts, Followup]:
    """Return a source and its follow-up, without the addresses and long numbers of `origin`, however they are edited.

    `origin` is the source itself, or the text from which it was cut, in which case it may hold a part of one.
    """
    private = (text[start:end] for text in origin for start, end in private_spans(text))
    pieces = {piece.casefold() for each in private for piece in _PIECE.findall(each)}
    spans = [_spans(text, pieces) for text in source]
    masked = tuple(map(_blanked, source, spans))
    hidden = [
        replace(edit, replacement=_replacement(edit, source[edit.part], spans[edit.part], pieces)) for edit in edits
    ]
    return masked, apply_edits(masked, hidden)


def _spans(text: str, pieces: set[str]) -> _Spans:
    if not pieces:
        return []
    return [*private_spans(text), *(found.span() for found in _PIECE.finditer(text) if found[0].casefold() in pieces)]


def _blanked(text: str, spans: _Spans) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = blank(text[start:end])
    return "".join(characters)


def _replacement(edit: Edit, text: str, spans: _Spans, pieces: set[str]) -> str:
    """Return what an edit writes, blanked wherever it could be a form of something private."""
    old, new = text[edit.start : edit.end], edit.replacement
    touched = [
        (max(0, start - edit.start), end - edit.start) for start, end in spans if start < edit.end and edit.start < end
    ]
    if not touched:  # it may still copy from elsewhere in the text
        return _blanked(new, _spans(new, pieces))
    if len(old) == len(new) and old.lower() == new.lower():
        return _blanked(new, touched)
    # No pattern finds a number that has been spelt out or shuffled, so only the ends that stayed as they were are kept.
    head = len(commonprefix([old[: min(start for start, _ in touched)], new]))  # noqa: RUF071
    tail = len(commonprefix([old[max(end for _, end in touched) :][::-1], new[head:][::-1]]))  # noqa: RUF071
    return _blanked(new, [(head, len(new) - tail)])
