"""Which of the changes fit on the page."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from alteron.compare.changed_pair import Change
from alteron.compare.findings import Against

_ROOM = 3_500_000  # bytes; the rest of the page is bounded too, and together they stay under 5 MB
_MOST_MEASURES = 200
_FIXED_COSTS = 3  # so broken pairs get three times the room of fixed ones


@dataclass
class Pile:
    """One measure's changes in one direction, and the markup of the first few."""

    changes: list[Change] = field(default_factory=list)
    shown: list[Markup] = field(default_factory=list)


@dataclass(frozen=True)
class Group:
    measure: str
    against: Against
    broken: Pile = field(default_factory=Pile)
    fixed: Pile = field(default_factory=Pile)


@dataclass(frozen=True)
class Listing:
    groups: Sequence[Group]
    broken: int
    fixed: int
    """Of all the changes, shown or not."""

    @property
    def shown(self) -> int:
        return sum(len(group.broken.shown) + len(group.fixed.shown) for group in self.groups)

    @property
    def left_out(self) -> int:
        return self.broken + self.fixed - self.shown


def fit_changes(changes: Sequence[Change], render: Callable[[Change], Markup]) -> Listing:
    """The pile that has had the fewest bytes goes next, so neither many pairs nor long texts crowd out a relation."""
    by_key: dict[tuple[str, Against], Group] = {}
    for change in changes:
        if (key := (change.measure, change.against)) not in by_key:
            by_key[key] = Group(*key)
        (by_key[key].broken if change.change == "broken" else by_key[key].fixed).changes.append(change)
    groups = list(by_key.values())[:_MOST_MEASURES]
    piles = [pile for group in groups for pile in (group.broken, group.fixed) if pile.changes]
    turns, room = [(0, at) for at in range(len(piles))], _ROOM
    while turns:
        used, at = heapq.heappop(turns)
        pile = piles[at]
        change = pile.changes[len(pile.shown)]
        markup = render(change)
        if (size := len(markup.encode())) > room:
            continue
        room -= size
        pile.shown.append(markup)
        if len(pile.shown) < len(pile.changes):
            heapq.heappush(turns, (used + size * (1 if change.change == "broken" else _FIXED_COSTS), at))
    broken = sum(change.change == "broken" for change in changes)
    return Listing(groups, broken, len(changes) - broken)
