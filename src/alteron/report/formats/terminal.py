"""The verdict in the terminal."""

import os
import shlex
from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from alteron.compare.findings import Finding
from alteron.console import Terminal, new_table, plain, say
from alteron.report.contents import PAGE
from alteron.report.summary import Summary
from alteron.report.wording import excerpts, overview
from alteron.report.wording.figures import CLASS_COLUMNS, class_cells, describe_time, most_moved_first
from alteron.report.wording.highlight import visible
from alteron.report.wording.next_steps import ReportPlace, next_steps

_STYLES = {
    "passed": "green",
    "blocked": "bold red",
    "warning": "yellow",
    "no-verdict": "bold yellow",
    "fairness-alert": "magenta",
}
_EDITS = {"removed": "bold red", "added": "bold green", "gap": "dim"}
_EXAMPLES, _CLASSES = 3, 5
_NAME, _TEXT = 60, 140  # characters


def print_summary(summary: Summary, place: ReportPlace, seconds: tuple[float, float] | None = None) -> None:
    """Print a verdict: what changed, tables of findings, notes, up to three broken pairs, and what to run next.

    `seconds` is each version's time for an input, if that was measured.
    """
    console, opening = Terminal(highlight=False), summary.first_screen
    style = "bold yellow" if opening.has_doubts else _STYLES.get(summary.verdict, "bold yellow")
    _print_opening(console, summary, style)
    console.paragraph(overview.title(summary), "bold")
    classes_first = overview.classes_moved_more(summary)
    if classes_first:
        _print_classes(console, summary)
    shown, folded = overview.fold_relations(summary)
    console.table(_table(summary, shown))
    if folded:
        console.paragraph(
            f"{len(folded)} more, which block only on a collapse: {overview.count_results(folded)}.", "dim"
        )
    console.line()
    if not classes_first:
        _print_classes(console, summary)
    remarks = list(overview.remarks(summary))
    for remark in remarks:
        console.paragraph(remark)
    if seconds:
        say(describe_time(*seconds))  # standard output stays the same from run to run
    for note in summary.notes:
        console.paragraph(f"Note: {note}", "dim")
    if remarks or summary.notes:
        console.line()
    for change in overview.shown_examples(summary)[:_EXAMPLES]:
        heading = f"Broken: {excerpts.heading(change)}"
        print_example(console, heading, excerpts.lines_of(change, _TEXT), excerpts.answer_lines(change))
    # A long log shows only its end, so the outcome is there too.
    console.paragraph(f"{overview.outcome(summary)}. The whole report: {place.report_dir / PAGE}", style)
    for purpose, words in next_steps(summary, place):
        console.paragraph(f"To {purpose}:")
        console.print(plain(_command(words, console.width), "bold"), soft_wrap=True)


def _print_opening(console: Terminal, summary: Summary, style: str) -> None:
    opening = summary.first_screen
    console.paragraph(opening.headline, style)
    for heading, sentences in overview.opening_lists(summary):
        if heading:
            console.paragraph(heading, "bold")
        for sentence in sentences:
            console.paragraph(sentence, first="  - ")
    console.line()
    if summary.opening:
        console.paragraph(summary.reason, "yellow" if summary.gate_changes else "dim")
        console.line()


def _print_classes(console: Terminal, summary: Summary) -> None:
    """Print the few classes that moved most, if any did."""
    rows = [row for row in most_moved_first(summary.classes) if row.is_new or row.f1_change]
    if not rows:
        return
    table = new_table()
    table.add_column(CLASS_COLUMNS[0], overflow="fold")
    for title in CLASS_COLUMNS[1:]:
        table.add_column(title, justify="right", no_wrap=True)
    for name, *cells in map(class_cells, rows[:_CLASSES]):
        table.add_row(plain(visible(name, _NAME)), *cells)
    console.table(table)
    if rest := len(summary.classes) - len(rows[:_CLASSES]):
        console.paragraph(f"{rest} more in the report.", "dim")
    console.line()


def _table(summary: Summary, relations: Sequence[Finding]) -> Table:
    """Return the table of the guards and these relations, with a column for noise if either version has any."""
    old, new = summary.self_disagreement_old, summary.self_disagreement_new
    noise = {name: max(old.get(name, 0), new.get(name, 0)) for name in old | new}
    table = new_table()
    table.add_column("* can block", overflow="fold")
    for title in (*overview.COLUMNS, "Noise") if noise else overview.COLUMNS:
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("Result", no_wrap=True)
    for rows in overview.shown_guards(summary), overview.shown_probes(summary), relations:
        for row in rows:
            name = plain(f"{'*' if row.can_block else ' '} {visible(row.name, _NAME)}")
            cells = overview.figures(row)
            if noise:
                cells.append(overview.figure(noise.get(row.measure)))
            table.add_row(name, *cells, plain(overview.result(row), _STYLES.get(row.status, "dim")))
        table.add_section()
    return table


def print_example(console: Terminal, heading: str, lines: Iterable[excerpts.DiffLine], answers: Iterable[str]) -> None:
    """Print one example: a bold heading, its texts with the edits coloured and in brackets, and then the answers."""
    console.paragraph(heading, "bold")
    for mark, pieces in lines:
        text = Text.assemble(*((excerpts.bracketed(piece), _EDITS.get(piece.kind, "")) for piece in pieces))
        print_with_gutter(console, f"  {mark.strip() or '|'} ", text)
    for line in answers:
        console.paragraph(f"    {line}")
    console.line()


def print_with_gutter(console: Terminal, first: str, text: Text) -> None:
    """Print wrapped text, with `first` before the first line and a bar before each of the others.

    That keeps a user's text from starting a line, where a CI runner would read a command.
    """
    for at, line in enumerate(text.wrap(console, console.width - len(first))):
        line.rstrip()
        console.print(Text("| ".rjust(len(first)) if at else first) + line, soft_wrap=True)


def _quote(word: str) -> str:
    """Quote a word for the shell. A control character cannot be shown, so a word with one is written byte by byte."""
    return shlex.quote(word) if word.isprintable() else "$'" + "".join(map("\\x{:02x}".format, os.fsencode(word))) + "'"


def _command(words: Sequence[str], width: int) -> str:
    """Return a command that is safe to paste, broken into lines before any flag that would not fit the width."""
    parts: list[str] = []
    for word in map(_quote, words):
        if word.startswith("--") or not parts:
            parts.append(word)
        else:
            parts[-1] += f" {word}"
    lines = [f"  {parts[0]}"]
    for part in parts[1:]:
        if len(f"{lines[-1]} {part} \\") <= width:
            lines[-1] += f" {part}"
        else:
            lines[-1] += " \\"
            lines.append(f"    {part}")
    return "\n".join(lines)
