"""The verdict in the terminal."""

from collections.abc import Iterable, Iterator, Mapping

from rich import box
from rich.table import Table

from alteron.compare.findings import CLASS_RECALL, NEGATIVE_FLIPS, Finding, RelationFinding
from alteron.console import Terminal, plain
from alteron.errors import listing
from alteron.report.sentence import NOTABLE
from alteron.report.summary import Summary

_STYLES = {"passed": "green", "blocked": "bold red", "warning": "yellow", "fairness-alert": "magenta"}
_MOST_CLASSES = 6


def new_table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))


def figure(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)


def _cells(row: Finding, noise: Mapping[str, float] | None) -> list[str]:
    flips = row.measure == NEGATIVE_FLIPS  # its rates would only repeat the delta
    # Three places show which side of the threshold a limit is on; without leading zeros they fit 80 columns.
    interval = (
        "-"
        if row.delta_low is None
        else f"{row.delta_low:+z.3f}..{row.delta_high:+z.3f}".replace("+0", "+").replace("-0", "-")
    )
    cells = [str(row.n), figure(None if flips else row.rate_old), figure(None if flips else row.rate_new)]
    return [*cells, figure(row.delta, "+.3f"), interval, *([] if noise is None else [figure(noise.get(row.measure))])]


def _worst(rows: Iterable[Finding]) -> list[Finding]:
    return sorted(rows, key=lambda row: (row.status != "blocked", row.delta or 0, -row.n))


def _table(summary: Summary) -> Table:
    old, new = summary.self_disagreement_old, summary.self_disagreement_new
    noise = {name: max(old.get(name, 0), new.get(name, 0)) for name in old | new} or None
    classes = _worst(row for row in summary.guards if row.measure == CLASS_RECALL and row.status != "passed")
    table = new_table()
    table.add_column("* can block", overflow="fold")
    for title in "n", "Old", "New", "Delta", "Interval", *(["Noise"] if noise else []):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("Result", no_wrap=True)
    guards = [*(row for row in summary.guards if row.measure != CLASS_RECALL), *classes[:_MOST_CLASSES]]
    for rows in guards, summary.relations:
        for row in rows:
            name = f"{'*' if row.severity == 'hard-fail' else ' '} {row.name}"
            at_cap = " (cap)" if isinstance(row, RelationFinding) and row.stopped == "cap" else ""
            table.add_row(plain(name), *_cells(row, noise), plain(row.status + at_cap, _STYLES.get(row.status, "dim")))
        table.add_section()
    return table


def _remarks(summary: Summary) -> Iterator[str]:
    drift = [row for row in summary.drift if row.status in NOTABLE]
    falls = {
        "Groups that fell": summary.fairness,
        "Slices that fell": summary.slices,
        f"Drift from {summary.reference_version}": drift,
    }
    for title, rows in falls.items():
        if rows:
            yield f"{title}: {listing((f'{row.name} {row.delta:+.3f}' for row in _worst(rows)), most=3)}."
    if drift:
        yield "If that drift was accepted on purpose, move the reference up to the version that brought it."
    yield from summary.causes


def print_summary(summary: Summary) -> None:
    console = Terminal(highlight=False)
    title = f"{summary.baseline_version} (old) against {summary.candidate_version} (new), {summary.profile}"
    title += "" if summary.require_evidence else ", by the threshold alone and with no guards"
    console.print(plain(title, "bold"), soft_wrap=True)
    console.print(_table(summary), "")
    for note in summary.notes:
        console.print(plain(f"Note: {note}", "dim"), soft_wrap=True)
    for remark in _remarks(summary):
        console.print(plain(remark), soft_wrap=True)
    console.print(plain(summary.reason, _STYLES.get(summary.verdict, "bold yellow")), soft_wrap=True)
