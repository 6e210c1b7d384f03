"""report.md, for a pull request's comment or a job's summary."""

from collections.abc import Iterator, Sequence

from alteron.compare.figures import ClassFigures
from alteron.compare.findings import Finding
from alteron.report.contents import CHANGES
from alteron.report.formats.markup import SENTENCE, code, escape_markdown, folded, within_limit
from alteron.report.summary import Summary
from alteron.report.wording import overview
from alteron.report.wording.excerpts import excerpt_of
from alteron.report.wording.figures import CLASS_COLUMNS, class_cells, most_moved_first
from alteron.report.wording.highlight import visible
from alteron.report.wording.sentence import NOTABLE

_SIGNS = {"passed": "✅", "blocked": "⛔", "inconclusive": "❔"}
_CELL, _TEXT = 80, 300  # characters
_MOST_ROWS = 60
_FIRST_EXAMPLES, _FIRST_CLASSES = 3, 5


def _table(rows: Sequence[Finding]) -> str:
    """Return a Markdown table of the first findings, with a count of any that are left out."""
    lines = [["Measure", "Can block", *overview.COLUMNS, "Result"], ["---", ":-:", *["--:"] * 5, "---"]]
    for row in rows[:_MOST_ROWS]:
        name, result = _cell(row.name), overview.result(row)
        blocks = "yes" if row.can_block else ""
        lines.append([name, blocks, *overview.figures(row), f"**{result}**" if row.status in NOTABLE else result])
    more = f"\n\n{len(rows) - _MOST_ROWS:,} more rows are in report.html." if len(rows) > _MOST_ROWS else ""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + more


def _classes(summary: Summary) -> Iterator[str]:
    """Yield a table of the classes that moved most, and the others' folded."""

    def table(rows: Sequence[ClassFigures]) -> str:
        lines = [list(CLASS_COLUMNS), ["---", *["--:"] * 4]]
        lines += [[_cell(name), *cells] for name, *cells in map(class_cells, rows)]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    rows = most_moved_first(summary.classes)
    if rows:
        yield table(rows[:_FIRST_CLASSES])
    if rest := rows[_FIRST_CLASSES:]:
        yield folded(f"{len(rest)} more classes", table(rest))


def _cell(text: str) -> str:
    return escape_markdown(text, _CELL).replace("|", r"\|")


def _examples(summary: Summary) -> Iterator[str]:
    """Yield the broken examples as diff blocks: the first few open, and the rest folded."""
    # No line starts with a user's text, so none can close the block.
    blocks = ["\n".join(["```diff", *excerpt_of(change, _TEXT), "```"]) for change in overview.shown_examples(summary)]
    if blocks:
        yield "\n\n".join(["### Newly broken", *blocks[:_FIRST_EXAMPLES]])
    if rest := blocks[_FIRST_EXAMPLES:]:
        yield folded(f"{len(rest)} more", "\n\n".join(rest))


def _blocks(summary: Summary) -> Iterator[str]:
    """Yield the report's paragraphs and tables, in order."""
    shown, rest = overview.fold_relations(summary)
    opening, classes_first = summary.first_screen, overview.classes_moved_more(summary)
    yield f"## Alteron: {'⚠️' if opening.has_doubts else _SIGNS[summary.verdict]} {overview.outcome(summary)}"
    yield f"**{escape_markdown(opening.headline)}**"
    for heading, sentences in overview.opening_lists(summary):
        yield "\n".join([*([heading, ""] if heading else []), *(f"- {escape_markdown(each)}" for each in sentences)])
    yield escape_markdown(summary.reason)
    yield f"Compared: {escape_markdown(overview.title(summary))}."
    if classes_first:
        yield from _classes(summary)
    yield _table([*overview.shown_guards(summary), *overview.shown_probes(summary), *shown])
    if rest:
        yield folded(f"{len(rest)} more relations: {overview.count_results(rest)}", _table(rest))
    if not classes_first:
        yield from _classes(summary)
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
