"""report.md, for a pull request's comment or a job's summary."""

from collections.abc import Iterator, Sequence

from alteron.compare.findings import Finding
from alteron.report.contents import CHANGES
from alteron.report.formats.markup import SENTENCE, code, escape_markdown, folded, within_limit
from alteron.report.summary import Summary
from alteron.report.wording import overview
from alteron.report.wording.excerpts import excerpt_of
from alteron.report.wording.highlight import visible
from alteron.report.wording.sentence import NOTABLE

_TITLES = {"passed": "✅ Passed", "blocked": "⛔ Blocked", "inconclusive": "❔ No verdict"}
_CELL, _TEXT = 80, 300  # characters
_MOST_ROWS = 60
_FIRST_EXAMPLES = 3


def _table(rows: Sequence[Finding]) -> str:
    """Return a Markdown table of the first findings, with a count of any that are left out."""
    lines = [["Measure", "Can block", *overview.COLUMNS, "Result"], ["---", ":-:", *["--:"] * 5, "---"]]
    for row in rows[:_MOST_ROWS]:
        name, result = escape_markdown(row.name, _CELL).replace("|", r"\|"), overview.result(row)
        blocks = "yes" if row.can_block else ""
        lines.append([name, blocks, *overview.figures(row), f"**{result}**" if row.status in NOTABLE else result])
    more = f"\n\n{len(rows) - _MOST_ROWS:,} more rows are in report.html." if len(rows) > _MOST_ROWS else ""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + more


def _examples(summary: Summary) -> Iterator[str]:
    """Yield the broken examples as diff blocks: the first few open, and the rest folded."""
    # No line starts with a user's text, so none can close the block.
    blocks = ["\n".join(["```diff", *excerpt_of(change, _TEXT), "```"]) for change in summary.examples]
    if blocks:
        yield "\n\n".join(["### Newly broken", *blocks[:_FIRST_EXAMPLES]])
    if rest := blocks[_FIRST_EXAMPLES:]:
        yield folded(f"{len(rest)} more", "\n\n".join(rest))


def _blocks(summary: Summary) -> Iterator[str]:
    """Yield the report's paragraphs and tables, in order."""
    shown, rest = overview.fold_relations(summary)
    yield f"## Alteron: {_TITLES[summary.verdict]}"
    yield escape_markdown(summary.reason)
    yield f"Compared: {escape_markdown(overview.title(summary))}."
    yield _table([*overview.shown_guards(summary), *overview.shown_probes(summary), *shown])
    if rest:
        yield folded(f"{len(rest)} more relations: {overview.count_results(rest)}", _table(rest))
    yield from map(escape_markdown, overview.remarks(summary))
    yield from _examples(summary)
    yield from (f"Note: {escape_markdown(note)}" for note in summary.notes)


def render_markdown(summary: Summary) -> str:
    """Return report.md: the verdict, a table of findings, broken examples and notes, within GitHub's size limit."""
    signature = " ".join(f"{name}:{value}" for name, value in summary.signature.items())
    advice = " Run `alteron explain` to see what they share." if summary.examples else ""
    end = [f"`report.html` has the whole report, and `{CHANGES}` every changed pair.{advice}"]
    end.append(f"<sub>{code(visible(signature, SENTENCE))}</sub>\n")
    return within_limit(list(_blocks(summary)), end)
