"""The verdict in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table

from alteron.console import plain
from alteron.report.summary import Summary

_STYLES = {"passed": "green", "blocked": "bold red", "warning": "yellow", "fairness-alert": "magenta"}


def _number(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)


def print_summary(summary: Summary) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Relation", overflow="fold")
    table.add_column("Blocks")
    for title in "Matched", "Old", "New", "Delta":
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("Result", no_wrap=True)
    for row in summary.relations:
        table.add_row(
            plain(row.mr_id),
            "yes" if row.pipeline_severity == "hard-fail" else "no",
            f"{row.n_matched}/{row.n_total}",
            _number(row.pass_rate_old),
            _number(row.pass_rate_new),
            _number(row.matched_pass_rate_delta, "+.3f"),
            plain(row.status, _STYLES.get(row.status, "dim")),
        )
    console = Console(highlight=False)
    title = f"Pass rates of {summary.baseline_version} (old) and {summary.candidate_version} (new), {summary.profile}"
    console.print(plain(title, "bold"), soft_wrap=True)
    console.print(table)
    for note in summary.notes:
        console.print(plain(f"Note: {note}", "dim"), soft_wrap=True)
    console.print(plain(summary.reason, _STYLES.get(summary.verdict, "bold yellow")), soft_wrap=True)
