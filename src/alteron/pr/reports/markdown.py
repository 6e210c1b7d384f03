"""report.md, for a pull request's comment or a job's summary."""

from collections.abc import Iterator

from alteron.errors import listing
from alteron.pr.reports import excerpts
from alteron.pr.reports.summary import PrFinding, PrSummary
from alteron.report.formats.markup import escape_markdown, fenced, folded, within_limit
from alteron.report.wording.highlight import visible

_TITLES = {"clean": "✅ Clean", "regression": "⛔ Regression", "inconclusive": "❔ No verdict"}
_ROWS, _LINES = 40, 25


def _finding(finding: PrFinding) -> str:
    (_, before), (_, after) = excerpts.outcome_lines(finding)
    lines = [*(f"  {line}" for line in excerpts.code_lines(finding, _LINES)), f"- base: {before}", f"+ head: {after}"]
    facts = f"{finding.reason} Oracle: {finding.oracle_text}"
    if finding.reproducer:
        facts += f" Reproducer: {finding.reproducer}"
    return "\n\n".join(
        [f"#### {escape_markdown(f'{finding.title} ({finding.place})')}", fenced("diff", lines), escape_markdown(facts)]
    )


def _blocks(summary: PrSummary) -> Iterator[str]:
    yield f"## Alteron: {_TITLES[summary.verdict]}"
    yield escape_markdown(summary.reason)
    yield from map(_finding, summary.findings)
    if lines := [visible(each.declaration, 200) for each in summary.findings if not each.is_of_a_kept_test]:
        yield "If that is meant, add a test of it, or declare it in the description:\n\n" + fenced("text", lines)
    for title, findings in summary.others.items():
        yield folded(f"{title}: {len(findings)}", "\n\n".join(map(_finding, findings)))
    if summary.functions:
        rows = [
            [escape_markdown(cell).replace("|", r"\|") for cell in excerpts.cells(row)]
            for row in summary.functions[:_ROWS]
        ]
        lines = [f"| {' | '.join(cells)} |" for cells in (excerpts.COLUMNS, ("---", "--:", "--:", "---"), *rows)]
        if more := len(summary.functions[_ROWS:]):
            lines += ["", f"{more} more are in the report."]
        yield "\n".join(lines)
    if missed := excerpts.unreached(summary.functions):
        yield escape_markdown(f"Changed lines never reached: {listing(missed)}")
    yield from (f"Note: {escape_markdown(note)}" for note in summary.notes)


def render_markdown(summary: PrSummary) -> str:
    """Return report.md: the verdict, findings, changed functions and notes, cut to fit in a comment."""
    signature = ". ".join(f"{name}: {value}" for name, value in summary.signature.items())
    ending = ["`report.html` has the whole report.", f"<sub>{escape_markdown(signature)}.</sub>\n"]
    return within_limit(list(_blocks(summary)), ending)
