"""What a relation receives and returns.

A relation's file defines the first of these functions, and may define the second:

    def transform(example: Example, rng: Random) -> Outcome
    def validate(example: Example, followup: Followup) -> Skip | None

`transform` proposes edits. `validate` checks the text that they produced, and returns a `Skip` to reject it.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from alteron.task.inputs import Texts
    from alteron.task.tasks import TaskName


@dataclass(frozen=True, slots=True)
class Example:
    """A source, with one spaCy parse per text if its registry entry says `needs_parse` or `needs_entities`."""

    task: TaskName
    label: str
    texts: Texts
    docs: tuple[Doc, ...] = ()
    language: str = "en"

    @property
    def text(self) -> str:
        return self.texts[0]

    @property
    def doc(self) -> Doc:
        if not self.docs:
            raise ValueError("there is no parse; add `needs_parse: true` to the relation's entry")
        return self.docs[0]


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `texts[part][start:end]`. Part 0 is the text or premise, part 1 the hypothesis."""

    start: int
    end: int
    replacement: str
    part: int = 0


def write_edits(edits: Sequence[Edit]) -> str:
    rows = [[edit.part, edit.start, edit.end, edit.replacement] for edit in edits]
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def read_edits(cell: str) -> list[Edit]:
    return [Edit(start, end, replacement, part) for part, start, end, replacement in json.loads(cell)]


@dataclass(frozen=True, slots=True)
class Skip:
    """Why a source gets no pair. Keep the reason free of the source's words, so that equal reasons can be counted."""

    reason: str


Outcome = Skip | Sequence[Edit] | Mapping[str, Skip | Sequence[Edit]]
"""A reason to skip, the edits that make one follow-up, or either of those for each named variant."""


@dataclass(frozen=True, slots=True)
class Followup:
    texts: Texts
    edits: tuple[Edit, ...]
    variant: str = ""

    @property
    def text(self) -> str:
        return self.texts[0]


def apply_edits(texts: Texts, edits: Sequence[Edit], variant: str = "") -> Followup:
    """Make a follow-up. Everything outside the edits stays as it was."""
    ordered = tuple(sorted(edits, key=lambda edit: (edit.part, edit.start, edit.end)))
    pieces: list[list[str]] = [[] for _ in texts]
    done = [0] * len(texts)
    for edit in ordered:
        if not (0 <= edit.part < len(texts) and done[edit.part] <= edit.start <= edit.end <= len(texts[edit.part])):
            raise ValueError(f"{edit} overlaps another edit or lies outside the text")
        pieces[edit.part] += texts[edit.part][done[edit.part] : edit.start], edit.replacement
        done[edit.part] = edit.end
    edited = tuple("".join(parts) + text[end:] for parts, text, end in zip(pieces, texts, done, strict=True))
    return Followup(edited, ordered, variant)
