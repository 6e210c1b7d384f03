"""The verdict in the terminal."""

import shlex
from pathlib import Path

from alteron.console import Terminal, new_table, plain
from alteron.errors import listing
from alteron.pr.reports import excerpts
from alteron.pr.reports.summary import PrFinding, PrSummary
from alteron.report.formats.terminal import print_with_gutter
from alteron.report.wording.highlight import visible

_STYLES = {
    "clean": "green",
    "regression": "bold red",
    "inconclusive": "bold yellow",
    "review": "yellow",
    "intended": "cyan",
    "unreached": "yellow",
}
_OUTCOMES = {"clean": "Clean", "regression": "Regression", "inconclusive": "No verdict"}
_FINDINGS, _OTHERS, _ROWS, _LINES = 3, 2, 10, 12


def print_summary(summary: PrSummary, folder: Path) -> None:
    """Print the verdict, the first few findings and changed functions, the notes, and where the report is."""
    console, style = Terminal(highlight=False), _STYLES[summary.verdict]
    console.paragraph(summary.reason, style)
    console.line()
    for finding in summary.findings[:_FINDINGS]:
        _print_finding(console, "Broken", finding)
    for title, findings in summary.others.items():
        if title != "Tolerated":
            for finding in findings[:_OTHERS]:
                _print_finding(console, title, finding)
    if summary.functions:
        table = new_table()
        for title in excerpts.COLUMNS:
            table.add_column(title, justify="left" if title in ("Function", "Result") else "right", overflow="fold")
        for row in summary.functions[:_ROWS]:
            *cells, result = excerpts.cells(row)
            table.add_row(*map(plain, cells), plain(result, _STYLES.get(result, "dim")))
        console.table(table)
        if more := len(summary.functions[_ROWS:]):
            console.paragraph(f"and {more} more.", "dim")
        console.line()
    if missed := excerpts.unreached(summary.functions):
        console.paragraph(f"Changed lines never reached: {listing(missed, most=4)}")
    console.paragraph(f"Isolation: {summary.isolation}.", "dim")
    if summary.llm != "none":
        console.paragraph(f"LLM: {summary.llm}.", "dim")
    for note in summary.notes:
        console.paragraph(f"Note: {note}", "dim")
    # A long log shows only its end, so the outcome is there too.
    console.paragraph(f"{_OUTCOMES[summary.verdict]}. The whole report: {folder / excerpts.PAGE}", style)
    if summary.findings:
        console.paragraph("To see it fail on the head:")
        console.print(plain(f"  python -m pytest {shlex.quote(str(folder / 'reproducers'))}", "bold"), soft_wrap=True)
        if declarable := [each for each in summary.findings if not each.is_of_a_kept_test]:
            console.paragraph("If it is meant, add a test of it, or declare it in a commit message or the description:")
            for finding in declarable:
                console.print(plain(f"  {visible(finding.declaration, 200)}", "bold"), soft_wrap=True)


def _print_finding(console: Terminal, label: str, finding: PrFinding) -> None:
    console.paragraph(f"{label}: {finding.title} ({finding.place})", "bold")
    for line in excerpts.code_lines(finding, _LINES):
        print_with_gutter(console, "  | ", plain(line))
    for (side, text), style in zip(excerpts.outcome_lines(finding), ("green", "red"), strict=True):
        print_with_gutter(console, f"  {side}: ", plain(text, style))
    print_with_gutter(console, "  why:  ", plain(finding.reason.replace("\n", " "), "dim"))
    console.line()
