"""A forest plot of deltas and intervals against their thresholds, as one strip of SVG for each row of a table.

The table carries the names, so they wrap on a phone. The strips carry classes in place of colours, so the page's style
sheet themes them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor

from markupsafe import Markup

from alteron.compare.findings import UNJUDGED, Finding, Status

_WIDTH, _AXIS, _STRIP = 300, 20, 24  # points
_REACH = 120  # a strip's rules run far beyond it, so that they fill a row of any height
_FARTHEST_THRESHOLD = 0.1  # a class may lose half its recall; making room for that would flatten every other row
_STEPS, _MOST_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5), 6
# Outlines, from their centres.
_DOT = "m-3.5 0a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0-7 0z"
_MARKERS: dict[Status, str] = {
    "blocked": "m0-2.5 2.5-2.5 2.5 2.5-2.5 2.5 2.5 2.5-2.5 2.5-2.5-2.5-2.5 2.5-2.5-2.5 2.5-2.5-2.5-2.5 2.5-2.5z",
    "warning": "m0-5 5 10h-10z",
    "fairness-alert": "m0-5 5 5-5 5-5-5z",
    "intended": "m-3.5-3.5h7v7h-7z",
}


@dataclass(frozen=True)
class Strip:
    view_box: str
    marks: Markup


@dataclass(frozen=True)
class Plot:
    axis: Strip
    rows: Sequence[Strip]


@dataclass(frozen=True)
class _Scale:
    low: float
    high: float

    def x(self, delta: float) -> str:
        share = (delta - self.low) / (self.high - self.low)
        return f"{_WIDTH * min(max(share, 0), 1):.1f}"

    def ticks(self) -> list[float]:
        span = self.high - self.low
        step = next(step for step in _STEPS if span <= step * _MOST_STEPS)
        inset = span * 0.04  # a label nearer to the edge would be cut
        return [at * step for at in range(ceil((self.low + inset) / step), floor((self.high - inset) / step) + 1)]


def plot(rows: Sequence[Finding]) -> Plot:
    scale = _scale(rows)
    labels = (
        Markup('<text x="{}" y="{}">{}</text>').format(scale.x(tick), _AXIS - 6, _label(tick)) for tick in scale.ticks()
    )
    path = Markup('<path class="{}" d="{}"/>')
    strips = (Markup().join(path.format(*mark) for mark in _marks(row, scale)) for row in rows)
    return Plot(
        Strip(f"0 0 {_WIDTH} {_AXIS}", Markup().join(labels)),
        [Strip(f"0 {-_STRIP // 2} {_WIDTH} {_STRIP}", marks) for marks in strips],
    )


def _label(tick: float) -> str:
    return f"{tick:+.3g}".replace("-", "−") if tick else "0"


def _scale(rows: Sequence[Finding]) -> _Scale:
    ends = [0.01, -0.01, *(-min(row.threshold, _FARTHEST_THRESHOLD) * 1.5 for row in rows)]
    judged = [row for row in rows if row.status not in UNJUDGED]  # the others' wide intervals may run off the edge
    ends += [end or 0 for row in judged or rows for end in (row.delta, row.delta_low, row.delta_high)]
    margin = (max(ends) - min(ends)) * 0.05
    return _Scale(min(ends) - margin, max(ends) + margin)


def _marks(row: Finding, scale: _Scale) -> Iterator[tuple[str, str]]:
    """Each one's classes and outline, from the back to the front."""
    if -row.threshold > scale.low:
        yield "beyond", f"M0 {-_REACH}H{scale.x(-row.threshold)}V{_REACH}H0z"
        yield "threshold", f"M{scale.x(-row.threshold)} {-_REACH}V{_REACH}"
    yield "zero", f"M{scale.x(0)} {-_REACH}V{_REACH}"
    unjudged = row.status in UNJUDGED
    if row.delta_low is not None and row.delta_high is not None:
        yield "interval faint" if unjudged else "interval", f"M{scale.x(row.delta_low)} 0H{scale.x(row.delta_high)}"
    if row.delta is not None and scale.low < row.delta < scale.high:
        classes = "delta open" if unjudged or row.status == "undecided" else "delta"
        yield classes, f"M{scale.x(row.delta)} 0{_MARKERS.get(row.status, _DOT)}"
