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
    """One source as a relation receives it: its task, label, texts and language.

    `docs` holds a spaCy parse for each text if the relation's entry says `needs_parse` or `needs_entities`.
    """

    task: TaskName
    label: str
    texts: Texts
    docs: tuple[Doc, ...] = ()
    language: str = "en"

    @property
    def is_pair(self) -> bool:
        """Whether the input is two texts, such as a premise and a hypothesis."""
        return len(self.texts) == 2

    @property
    def text(self) -> str:
        """The first text: the only one, or a pair's premise."""
        return self.texts[0]

    @property
    def doc(self) -> Doc:
        """The spaCy parse of the first text. Raises ValueError if the relation's entry asked for no parse."""
        if not self.docs:
            raise ValueError("there is no parse; add `needs_parse: true` to the relation's entry")
        return self.docs[0]


@dataclass(frozen=True, slots=True)
class Edit:
    """One replacement of `texts[part][start:end]`. Part 0 is the text or premise, part 1 the hypothesis."""

    start: int
    end: int
    replacement: str
    part: int = 0


def write_edits(edits: Sequence[Edit]) -> str:
    """Return edits as compact JSON for one cell of a table: a list of [part, start, end, replacement]."""
    rows = [[edit.part, edit.start, edit.end, edit.replacement] for edit in edits]
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def read_edits(cell: str) -> list[Edit]:
    """Return the edits in a cell that `write_edits` wrote."""
    return [Edit(start, end, replacement, part) for part, start, end, replacement in json.loads(cell)]


@dataclass(frozen=True, slots=True)
class Skip:
    """The reason why a source gets no pair.

    Keep the reason free of the source's words, so that equal reasons can be counted.
    """

    reason: str


Outcome = Skip | Sequence[Edit] | Mapping[str, Skip | Sequence[Edit]]
"""A reason to skip, the edits that make one follow-up, or either of those for each named variant."""


@dataclass(frozen=True, slots=True)
class Followup:
    """A source's texts after editing, with the edits that made them and the variant's name, if it has one."""

    texts: Texts
    edits: tuple[Edit, ...]
    variant: str = ""

    @property
    def text(self) -> str:
        """The first edited text: the only one, or a pair's premise."""
        return self.texts[0]


def apply_edits(texts: Texts, edits: Sequence[Edit], variant: str = "") -> Followup:
    """Return the follow-up that the edits make of the texts, with its edits sorted by position.

    Everything outside the edits stays as it was. Raises ValueError if edits overlap, or one lies outside its text.
    """
    ordered = tuple(sorted(edits, key=lambda edit: (edit.part, edit.start, edit.end)))
    pieces: list[list[str]] = [[] for _ in texts]
    copied_to = [0] * len(texts)
    for edit in ordered:
        part = edit.part
        if not (0 <= part < len(texts) and copied_to[part] <= edit.start <= edit.end <= len(texts[part])):
            raise ValueError(f"{edit} overlaps another edit or lies outside the text")
        pieces[part] += [texts[part][copied_to[part] : edit.start], edit.replacement]
        copied_to[part] = edit.end
    edited = tuple("".join(pieces[part]) + text[copied_to[part] :] for part, text in enumerate(texts))
    return Followup(edited, ordered, variant)
