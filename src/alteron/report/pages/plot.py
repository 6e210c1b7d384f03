"""A forest plot of deltas and intervals against their thresholds, cut into one strip for each row of a table.

The table carries the names, so they wrap on a phone, and no text of the user's reaches matplotlib. The strips carry
classes in place of colours, so the page's style sheet themes them.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from markupsafe import Markup

from alteron.compare.findings import UNJUDGED, Finding, Status

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WIDTH, _AXIS, _STRIP = 300, 20, 24  # points
_PITCH = 240  # a strip's rules run far beyond it, so that they fill a row of any height
_MARKERS: dict[Status, str] = {"blocked": "X", "warning": "^", "fairness-alert": "D", "intended": "s"}
_FARTHEST_THRESHOLD = 0.1  # a class may lose half its recall; making room for that would flatten every other row


@dataclass(frozen=True)
class Strip:
    view_box: str
    marks: Markup


@dataclass(frozen=True)
class Plot:
    axis: Strip
    rows: Sequence[Strip]


def plot(rows: Sequence[Finding]) -> Plot:
    marks = _marks_by_strip(_draw(rows))
    middles = (_AXIS + _PITCH * (at + 0.5) for at in range(len(rows)))
    return Plot(
        Strip(f"0 0 {_WIDTH} {_AXIS}", marks["axis"]),
        [Strip(f"0 {y - _STRIP / 2:.0f} {_WIDTH} {_STRIP}", marks[str(at)]) for at, y in enumerate(middles)],
    )


def _limits(rows: Sequence[Finding]) -> tuple[float, float]:
    ends = [0.01, -0.01, *(-min(row.threshold, _FARTHEST_THRESHOLD) * 1.5 for row in rows)]
    judged = [row for row in rows if row.status not in UNJUDGED]  # the others' wide intervals may run off the edge
    ends += [end or 0 for row in judged or rows for end in (row.delta, row.delta_low, row.delta_high)]
    margin = (max(ends) - min(ends)) * 0.05
    return min(ends) - margin, max(ends) + margin


def _draw(rows: Sequence[Finding]) -> str:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    height = _AXIS + _PITCH * len(rows)
    low, high = _limits(rows)
    inset = (high - low) * 0.04  # a label nearer to the edge would be cut
    ticks = [x for x in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high) if low + inset < x < high - inset]
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # a user's matplotlibrc must not change the report
        matplotlib.rcParams["svg.fonttype"] = "none"
        figure = Figure(figsize=(_WIDTH / 72, height / 72), dpi=72)  # as the SVG is, so a pixel is a point
        axes = figure.add_axes((0, 0, 1, 1 - _AXIS / height), xlim=(low, high), ylim=(len(rows), 0), frame_on=False)
        axes.yaxis.set_visible(False)
        axes.xaxis.set_gid("axis:ticks")
        axes.tick_params(bottom=False, labelbottom=False, labeltop=True, pad=0)
        axes.set_xticks(ticks, [f"{x:+.3g}".replace("-", "−") if round(x, 9) else "0" for x in ticks])
        for at, row in enumerate(rows):
            _draw_row(axes, at, row, low, high)
        figure.savefig(svg := StringIO(), format="svg")
    return svg.getvalue()


def _draw_row(axes: "Axes", at: int, row: Finding, low: float, high: float) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.markers import MarkerStyle
    from matplotlib.patches import PathPatch, Rectangle
    from matplotlib.transforms import Affine2D

    def line(name: str, xs: Sequence[float], ys: Sequence[float]) -> None:
        axes.add_artist(Line2D(xs, ys, gid=f"{at}:{name}", clip_on=False))

    middle = at + 0.5
    if -row.threshold > low:
        axes.add_artist(Rectangle((low, at), -row.threshold - low, 1, gid=f"{at}:beyond", clip_on=False))
        line("threshold", [-row.threshold] * 2, [at, at + 1])
    line("zero", [0, 0], [at, at + 1])
    unjudged = row.status in UNJUDGED
    if row.delta_low is not None and row.delta_high is not None:
        ends = [min(max(end, low), high) for end in (row.delta_low, row.delta_high)]
        line("interval faint" if unjudged else "interval", ends, [middle, middle])
    if row.delta is None or not low < row.delta < high:
        return
    marker = MarkerStyle(_MARKERS.get(row.status, "o"))
    size = Affine2D().scale(10 if row.status in ("blocked", "warning") else 7)
    place = marker.get_transform() + size.translate(*axes.transData.transform((row.delta, middle)))
    name = "delta open" if unjudged or row.status == "undecided" else "delta"
    axes.add_artist(PathPatch(marker.get_path(), transform=place, gid=f"{at}:{name}", clip_on=False, zorder=3))


def _marks_by_strip(svg: str) -> dict[str, Markup]:
    """Geometry alone is kept: the page's policy forbids style attributes, and ids would repeat between plots."""
    marks: dict[str, Markup] = defaultdict(Markup)
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g[@id]"):
        strip, found, name = group.attrib["id"].partition(":")
        if not found:
            continue
        for path in group.iterfind("{*}path"):
            marks[strip] += Markup('<path class="{}" d="{}"/>').format(name, _rounded(path.attrib["d"]))
        for text in group.iterfind(".//{*}text"):
            x, y = _rounded(text.attrib["x"]), _rounded(text.attrib["y"])
            marks[strip] += Markup('<text x="{}" y="{}">{}</text>').format(x, y, text.text)
    return marks


def _rounded(geometry: str) -> str:
    return " ".join(word if word.isalpha() else f"{float(word):z.1f}" for word in geometry.split())
