"""A user's text made safe to look at, with its edits marked. Escaping it for a format is that format's job."""

from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import Literal, NamedTuple

import regex

from alteron.relations.interface import Edit

_GAP = "..."

# Joiners belong in emoji and in Persian, so they are spelled out only where they are the edit.
_UNSEEN = regex.compile(r"[[\p{C}\p{Zl}\p{Zp}]--[\u200c\u200d]]", regex.VERSION1)
_UNSEEN_IN_AN_EDIT = regex.compile(r"[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]--[ ]]", regex.VERSION1)
_FEWEST_KEPT = 20  # characters on each side of an edit


class Segment(NamedTuple):
    """A stretch of an edited text that was kept, removed or added, or a gap that stands for text cut for length.

    The source is all segments but the added, and the follow-up all but the removed.
    """

    kind: Literal["kept", "removed", "added", "gap"]
    text: str


def visible(text: str, room: int | None = None) -> str:
    """Return the text on one line, with control characters and changes of writing direction spelled out.

    If it is longer than `room` characters, it is cut to that length and ends in "...".
    """
    shown = _UNSEEN.sub(_spell, text[:room])
    if room is None or max(len(text), len(shown)) <= room:
        return shown
    return shown[: room - len(_GAP)] + _GAP


def _spell(found: regex.Match[str]) -> str:
    return ascii(found[0])[1:-1]


def segments(text: str, edits: Sequence[Edit], room: int) -> list[Segment]:
    """Split a text at its edits into kept, removed and added segments, with unseen characters spelled out.

    `edits` are of this one text, in order. Neither side takes much more than `room` characters: a long text keeps what
    is near the edits, with gaps for the rest.
    """
    pieces = [piece for piece in _split(text, edits) if piece.text]
    if edits and len(text) + sum(len(edit.replacement) for edit in edits) > room:
        pieces = list(_windowed(pieces, max(_FEWEST_KEPT, room // (2 * len(edits) + 1))))
    shown: list[Segment] = []
    room_left = {"removed": room, "added": room}  # in the source, and in the follow-up
    for kind, piece in pieces:
        is_edit = kind in room_left
        sides = [kind] if is_edit else list(room_left)
        space = min(room_left[each] for each in sides)
        if space <= 0:
            return _ending_in_gap(shown)
        spelled = (_UNSEEN_IN_AN_EDIT if is_edit else _UNSEEN).sub(_spell, piece[: space + 1])
        if len(spelled) <= space or kind == "gap":
            shown.append(Segment(kind, spelled))
        elif is_edit:
            shown.append(Segment(kind, spelled[:space] + _GAP))
        else:
            return _ending_in_gap([*shown, Segment(kind, spelled[:space])])
        for each in sides:
            room_left[each] -= len(spelled)
    return shown


def _ending_in_gap(shown: list[Segment]) -> list[Segment]:
    return shown if shown and shown[-1].text.endswith(_GAP) else [*shown, Segment("gap", _GAP)]


def side(pieces: Sequence[Segment], without: str) -> list[Segment]:
    """Return the source's segments (`without="added"`) or the follow-up's (`without="removed"`).

    Edited words with only a space between them become one segment, which is easier to read.
    """
    shown: list[Segment] = []
    for piece in (piece for piece in pieces if piece.kind != without):
        continues_run = len(shown) > 1 and shown[-2].kind == piece.kind and shown[-1] == Segment("kept", " ")
        if continues_run and shown[-2].text.strip() and piece.text.strip():
            shown[-2:] = [Segment(piece.kind, f"{shown[-2].text} {piece.text}")]
        else:
            shown.append(piece)
    return shown


def _split(text: str, edits: Sequence[Edit]) -> Iterator[Segment]:
    """Yield the text as kept, removed and added segments, of which some may be empty."""
    done = 0
    for edit in edits:
        old, new = text[edit.start : edit.end], edit.replacement
        # Whole words that an edit leaves as they were are no part of it.
        same = commonprefix([old, new]).rfind(" ") + 1  # noqa: RUF071
        yield Segment("kept", text[done : edit.start + same])
        yield Segment("removed", old[same:])
        yield Segment("added", new[same:])
        done = edit.end
    yield Segment("kept", text[done:])


def _windowed(pieces: Sequence[Segment], context: int) -> Iterator[Segment]:
    """Yield the segments with `context` characters on each side of every edit, and gaps for the other kept text."""
    for at, (kind, text) in enumerate(pieces):
        head = context if at > 0 else 0
        tail = context if at < len(pieces) - 1 else 0
        if kind != "kept" or len(text) <= head + tail + len(_GAP):
            yield Segment(kind, text)
            continue
        parts = Segment(kind, text[:head]), Segment("gap", _GAP), Segment(kind, text[len(text) - tail :])
        yield from (part for part in parts if part.text)
