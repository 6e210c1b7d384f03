"""Which of the changes fit on the page."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.findings import Against

_ROOM = 3_500_000  # bytes; the rest of the page is bounded too, and together they stay under 5 MB
_MOST_MEASURES = 200
_FIXED_COSTS = 3  # so broken pairs get three times the room of fixed ones


@dataclass
class ChangeQueue:
    """One measure's broken changes, or its fixed ones, with the HTML of those at the front that fit on the page."""

    changes: list[ChangedPair] = field(default_factory=list)
    shown: list[Markup] = field(default_factory=list)


@dataclass(frozen=True)
class MeasureChanges:
    """The broken and the fixed changes of one measure, against either the baseline or the reference."""

    measure: str
    against: Against
    broken: ChangeQueue = field(default_factory=ChangeQueue)
    fixed: ChangeQueue = field(default_factory=ChangeQueue)


@dataclass(frozen=True)
class ChangeListing:
    """The page's list of changes, grouped by measure, with the totals of broken and fixed ones."""

    groups: Sequence[MeasureChanges]
    broken: int
    fixed: int
    """Of all the changes, shown or not."""

    @property
    def shown(self) -> int:
        """The number of changes that are on the page."""
        return sum(len(group.broken.shown) + len(group.fixed.shown) for group in self.groups)

    @property
    def left_out(self) -> int:
        """The number of changes, broken or fixed, that did not fit on the page."""
        return self.broken + self.fixed - self.shown


def fit_changes(changes: Sequence[ChangedPair], render: Callable[[ChangedPair], Markup]) -> ChangeListing:
    """Group the changes by measure, and render as many as fit in 3.5 MB, sharing the room between the groups.

    The queue that has had the fewest bytes goes next, so neither many pairs nor long texts crowd out a relation. Broken
    pairs get three times the room of fixed ones.
    """
    by_key: dict[tuple[str, Against], MeasureChanges] = {}
    for change in changes:
        if (key := (change.measure, change.against)) not in by_key:
            by_key[key] = MeasureChanges(*key)
        queue = by_key[key].broken if change.change == "broken" else by_key[key].fixed
        queue.changes.append(change)
    groups = list(by_key.values())[:_MOST_MEASURES]
    queues = [queue for group in groups for queue in (group.broken, group.fixed) if queue.changes]
    turns, room = [(0, at) for at in range(len(queues))], _ROOM
    while turns:
        used, at = heapq.heappop(turns)
        queue = queues[at]
        change = queue.changes[len(queue.shown)]
        markup = render(change)
        if (size := len(markup.encode())) > room:
            continue
        room -= size
        queue.shown.append(markup)
        if len(queue.shown) < len(queue.changes):
            heapq.heappush(turns, (used + size * (1 if change.change == "broken" else _FIXED_COSTS), at))
    broken = sum(change.change == "broken" for change in changes)
    return ChangeListing(groups, broken, len(changes) - broken)
