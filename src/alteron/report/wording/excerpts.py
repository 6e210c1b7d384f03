"""A changed pair as lines of plain text, with its edits in square brackets."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from alteron.compare.changed_pair import Change
from alteron.relations.interface import Edit
from alteron.report.wording.highlight import Segment, segments, side, visible

_NAME = 40  # characters of a label or a variant


class Line(NamedTuple):
    mark: Literal["-", "+", " "]
    """The source, the follow-up, or a text that is in both."""
    pieces: Sequence[Segment]

    def __str__(self) -> str:
        return f"{self.mark} {''.join(map(bracketed, self.pieces))}"


def bracketed(piece: Segment) -> str:
    return f"[{piece.text}]" if piece.kind in ("removed", "added") else piece.text


def heading(change: Change) -> str:
    variant = f" ({visible(change.variant, _NAME)})" if change.variant else ""
    against = ", against the reference" if change.against == "reference" else ""
    return f"{change.measure}{variant}, labelled {visible(change.source_label, _NAME)}{against}"


def text_lines(source: Sequence[str], all_edits: Sequence[Edit], room: int) -> Iterator[Line]:
    for part, text in enumerate(source):
        pieces = segments(text, edits := [edit for edit in all_edits if edit.part == part], room)
        if edits:
            yield Line("-", side(pieces, without="added"))
            yield Line("+", side(pieces, without="removed"))
        else:
            yield Line(" ", pieces)


def answer_lines(change: Change) -> Iterator[str]:
    """Each version's answer for the source, and then for the follow-up."""
    for age in "old", "new":
        answers = (
            (getattr(change, f"{text}_prediction_{age}"), getattr(change, f"{text}_score_{age}"))
            for text in (("source", "followup") if change.is_pair else ("source",))
        )
        yield answer_line(age, answers)


def answer_line(age: str, answers: Iterable[tuple[str, float | None]]) -> str:
    said = (visible(label, _NAME) + ("" if score is None else f" {score:.2f}") for label, score in answers)
    return f"{age}: {' -> '.join(said)}"


def lines_of(change: Change, room: int) -> Iterator[Line]:
    return text_lines(change.source, [*change.edits_of(0), *change.edits_of(1)], room)


def excerpt_of(change: Change, room: int) -> list[str]:
    return [heading(change), *map(str, lines_of(change, room)), *(f"  {line}" for line in answer_lines(change))]
