"""A user's text made safe to look at, with its edits marked. Escaping it for a format is that format's job."""

from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import Literal, NamedTuple

import regex

from alteron.relations.interface import Edit

GAP = "..."

# Joiners belong in emoji and in Persian, so they are spelled out only where they are the edit.
_UNSEEN = regex.compile(r"[[\p{C}\p{Zl}\p{Zp}]--[\u200c\u200d]]", regex.VERSION1)
_UNSEEN_IN_AN_EDIT = regex.compile(r"[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]--[ ]]", regex.VERSION1)
_FEWEST_KEPT = 20  # characters on each side of an edit


class Segment(NamedTuple):
    """The source is all segments but the added, and the follow-up all but the removed. A gap stands for cut text."""

    kind: Literal["kept", "removed", "added", "gap"]
    text: str


def visible(text: str, room: int | None = None) -> str:
    """On one line, with control characters and changes of writing direction spelled out, and cut to `room`."""
    shown = _UNSEEN.sub(_spell, text[:room])
    return shown if room is None or max(len(text), len(shown)) <= room else shown[: room - len(GAP)] + GAP


def _spell(found: regex.Match[str]) -> str:
    return ascii(found[0])[1:-1]


def segments(text: str, edits: Sequence[Edit], room: int) -> list[Segment]:
    """`edits` are of this one text, in order. Neither side takes much more than `room` characters."""
    pieces = list(_split(text, edits))
    if len(text) + sum(len(edit.replacement) for edit in edits) > room:
        pieces = list(_windowed(pieces, max(_FEWEST_KEPT, room // (2 * len(edits) + 1)))) if edits else pieces
    shown, left = [], dict.fromkeys(("removed", "added"), room)
    for kind, piece in pieces:
        sides = [kind] if kind in left else list(left)
        if (space := min(left[side] for side in sides)) <= 0:
            break
        spelled = (_UNSEEN_IN_AN_EDIT if kind in left else _UNSEEN).sub(_spell, piece[: space + 1])
        cut = len(spelled) > space and kind != "gap"
        shown.append(Segment(kind, spelled[:space] + GAP * (kind in left) if cut else spelled))
        if cut and kind == "kept":
            break
        left |= {side: left[side] - len(spelled) for side in sides}
    else:
        return shown
    return shown if shown and shown[-1].text.endswith(GAP) else [*shown, Segment("gap", GAP)]


def side(pieces: Sequence[Segment], without: str) -> list[Segment]:
    """The source or the follow-up. A run of edited words becomes one mark, which is easier to read."""
    shown: list[Segment] = []
    for piece in (piece for piece in pieces if piece.kind != without):
        words = len(shown) > 1 and shown[-2].kind == piece.kind and shown[-2].text.strip() and piece.text.strip()
        if words and shown[-1] == ("kept", " "):
            shown[-2:] = [Segment(piece.kind, f"{shown[-2].text} {piece.text}")]
        else:
            shown.append(piece)
    return shown


def _split(text: str, edits: Sequence[Edit]) -> Iterator[Segment]:
    done = 0
    for edit in edits:
        old, new = text[edit.start : edit.end], edit.replacement
        # Whole words that an edit leaves as they were are no part of it.
        same = commonprefix([old, new]).rfind(" ") + 1  # noqa: RUF071
        pieces = Segment("kept", text[done : edit.start + same]), Segment("removed", old[same:])
        yield from (piece for piece in (*pieces, Segment("added", new[same:])) if piece.text)
        done = edit.end
    if text[done:]:
        yield Segment("kept", text[done:])


def _windowed(pieces: Sequence[Segment], context: int) -> Iterator[Segment]:
    """Keep `context` characters on each side of every edit."""
    for at, (kind, text) in enumerate(pieces):
        head, tail = context * (at > 0), context * (at < len(pieces) - 1)
        if kind != "kept" or len(text) <= head + tail + len(GAP):
            yield Segment(kind, text)
            continue
        parts = Segment(kind, text[:head]), Segment("gap", GAP), Segment(kind, text[len(text) - tail :])
        yield from (part for part in parts if part.text)
