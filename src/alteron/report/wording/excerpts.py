"""A changed pair as lines of plain text, with its edits in square brackets."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.relations.interface import Edit
from alteron.report.wording.highlight import Segment, segments, side, visible

_NAME, _ANSWER = 40, 120  # characters


class DiffLine(NamedTuple):
    """One text of a pair as a line of a diff: a mark for its side, and its kept and edited segments."""

    mark: Literal["-", "+", " "]
    """The source, the follow-up, or a text that is in both."""
    pieces: Sequence[Segment]

    def __str__(self) -> str:
        return f"{self.mark} {''.join(map(bracketed, self.pieces))}"


def bracketed(piece: Segment) -> str:
    """Return a segment's text, in square brackets if an edit removed or added it."""
    return f"[{piece.text}]" if piece.kind in ("removed", "added") else piece.text


def heading(change: ChangedPair) -> str:
    """Return a change's title: its measure, any variant, the source's label, and "against the reference" if it is."""
    variant = f" ({visible(change.variant, _NAME)})" if change.variant else ""
    against = ", against the reference" if change.against == "reference" else ""
    label = f"labelled {visible(change.source_label, _ANSWER)}" if change.source_label else "unlabelled"
    return f"{change.measure}{variant}, {label}{against}"


def text_lines(source: Sequence[str], all_edits: Sequence[Edit], room: int) -> Iterator[DiffLine]:
    """Yield an input's texts as a diff: a "-" and a "+" line for an edited text, and one unmarked line for another.

    Each line is cut to about `room` characters.
    """
    for part, text in enumerate(source):
        edits = [edit for edit in all_edits if edit.part == part]
        pieces = segments(text, edits, room)
        if edits:
            yield DiffLine("-", side(pieces, without="added"))
            yield DiffLine("+", side(pieces, without="removed"))
        else:
            yield DiffLine(" ", pieces)


def answer_lines(change: ChangedPair) -> list[str]:
    """Return a line for the old version and one for the new, with its answers for the source and any follow-up."""
    old = [(change.source_prediction_old, change.source_score_old)]
    new = [(change.source_prediction_new, change.source_score_new)]
    if change.is_pair:
        old.append((change.followup_prediction_old, change.followup_score_old))
        new.append((change.followup_prediction_new, change.followup_score_new))
    return [answer_line("old", old), answer_line("new", new)]


def answer_line(age: str, answers: Iterable[tuple[str, float | None]]) -> str:
    """Return a version's labels and any scores, as in "old: positive 0.98 -> negative 0.61". `age` starts the line."""
    cells = (visible(label, _ANSWER) + ("" if score is None else f" {score:.2f}") for label, score in answers)
    return f"{age}: {' -> '.join(cells)}"


def lines_of(change: ChangedPair, room: int) -> Iterator[DiffLine]:
    """Return a change's source and follow-up as the lines of a diff, each cut to about `room` characters."""
    return text_lines(change.source, [*change.edits_of(0), *change.edits_of(1)], room)


def excerpt_of(change: ChangedPair, room: int) -> list[str]:
    """Return a whole change as plain lines: its heading, the diff of its texts, and both versions' answers."""
    return [heading(change), *map(str, lines_of(change, room)), *(f"  {line}" for line in answer_lines(change))]
