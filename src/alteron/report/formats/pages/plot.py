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
class SvgStrip:
    """One small SVG of the plot, either the axis or a finding's row: its viewBox and the markup inside it."""

    view_box: str
    marks: Markup


@dataclass(frozen=True)
class ForestPlot:
    """A forest plot for a table of findings: the axis's labels, and a strip for each row, all on one scale."""

    axis: SvgStrip
    rows: Sequence[SvgStrip]


@dataclass(frozen=True)
class _Scale:
    """The range of deltas that the plot's width covers."""

    low: float
    high: float

    def x(self, delta: float) -> str:
        """Return a delta's horizontal position as SVG text. One beyond the range goes to the edge."""
        share = (delta - self.low) / (self.high - self.low)
        return f"{_WIDTH * min(max(share, 0), 1):.1f}"

    def ticks(self) -> list[float]:
        """Return the round values at which the axis is labelled."""
        span = self.high - self.low
        step = next(step for step in _STEPS if span <= step * _MOST_STEPS)
        inset = span * 0.04  # a label nearer to the edge would be cut
        return [at * step for at in range(ceil((self.low + inset) / step), floor((self.high - inset) / step) + 1)]


def plot(rows: Sequence[Finding]) -> ForestPlot:
    """Return a forest plot that shows each finding's delta, interval and threshold, on a scale that they share."""
    scale = _scale(rows)
    labels = (
        Markup('<text x="{}" y="{}">{}</text>').format(scale.x(tick), _AXIS - 6, _label(tick)) for tick in scale.ticks()
    )
    path = Markup('<path class="{}" d="{}"/>')
    strips = (Markup().join(path.format(*mark) for mark in _marks(row, scale)) for row in rows)
    return ForestPlot(
        SvgStrip(f"0 0 {_WIDTH} {_AXIS}", Markup().join(labels)),
        [SvgStrip(f"0 {-_STRIP // 2} {_WIDTH} {_STRIP}", marks) for marks in strips],
    )


def _label(tick: float) -> str:
    return f"{tick:+.3g}".replace("-", "−") if tick else "0"


def _scale(rows: Sequence[Finding]) -> _Scale:
    """Return a range that holds zero, the judged findings' intervals, and all but the farthest thresholds."""
    ends = [0.01, -0.01, *(-min(row.threshold, _FARTHEST_THRESHOLD) * 1.5 for row in rows)]
    judged = [row for row in rows if row.status not in UNJUDGED]  # the others' wide intervals may run off the edge
    for row in judged or rows:
        ends += [row.delta or 0, row.delta_low or 0, row.delta_high or 0]
    low, high = max(-1, min(ends)), min(1, max(ends))  # a change in a score's own units may run off the edge too
    margin = (high - low) * 0.05
    return _Scale(low - margin, high + margin)


def _marks(row: Finding, scale: _Scale) -> Iterator[tuple[str, str]]:
    """Yield the CSS classes and the outline of each shape in a finding's strip, from the back to the front."""
    if -row.threshold > scale.low:
        yield "beyond", f"M0 {-_REACH}H{scale.x(-row.threshold)}V{_REACH}H0z"
        yield "threshold", f"M{scale.x(-row.threshold)} {-_REACH}V{_REACH}"
    yield "zero", f"M{scale.x(0)} {-_REACH}V{_REACH}"
    unjudged = row.status in UNJUDGED
    if row.delta_low is not None and row.delta_high is not None:
        yield "interval faint" if unjudged else "interval", f"M{scale.x(row.delta_low)} 0H{scale.x(row.delta_high)}"
    if row.delta is not None and scale.low < row.delta < scale.high:
        classes = "delta open" if unjudged or row.status in ("undecided", "no-verdict") else "delta"
        yield classes, f"M{scale.x(row.delta)} 0{_MARKERS.get(row.status, _DOT)}"
