"""report.md, for a pull request's comment or a job's summary."""

from collections.abc import Iterator, Sequence

import regex

from alteron.compare.findings import Finding
from alteron.report import overview
from alteron.report.contents import CHANGES
from alteron.report.excerpts import excerpt_of
from alteron.report.highlight import visible
from alteron.report.sentence import NOTABLE
from alteron.report.summary import Summary

_LIMIT = 60_000  # bytes; GitHub takes 65,536 characters in a comment, and 1 MiB in a job's summary
_TITLES = {"passed": "✅ Passed", "blocked": "⛔ Blocked", "inconclusive": "❔ No verdict"}
_SENTENCE, _CELL, _TEXT = 1500, 80, 300  # characters
_MOST_ROWS = 60
_FIRST_EXAMPLES = 3

# GitHub finds mentions, references, links, emoji and formulas even in escaped text, but never in code.
_WORD = regex.compile(r"(?P<before>\(*)(?P<core>[^ ]+?)(?P<after>[),.:;]*)(?![^ ])")
_HARMLESS = regex.compile(r"(?!(?i:gh-\d|www\b)|[0-9a-f]{7})[+-]?[\p{L}\p{M}\p{N}]+([-'.,][\p{L}\p{M}\p{N}]+)*%?")


def inert(text: str, room: int = _SENTENCE) -> str:
    """Markdown that shows as `text`. Any word that could be more than a word is set as code."""

    def word(found: regex.Match[str]) -> str:
        return (
            found[0] if _HARMLESS.fullmatch(found["core"]) else found["before"] + _code(found["core"]) + found["after"]
        )

    return _WORD.sub(word, visible(text, room))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, regex.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _table(rows: Sequence[Finding]) -> str:
    lines = [["Measure", "Can block", *overview.COLUMNS, "Result"], ["---", ":-:", *["--:"] * 5, "---"]]
    for row in rows[:_MOST_ROWS]:
        name, result = inert(row.name, _CELL).replace("|", r"\|"), overview.result(row)
        blocks = "yes" if row.severity == "hard-fail" else ""
        lines.append([name, blocks, *overview.figures(row), f"**{result}**" if row.status in NOTABLE else result])
    more = f"\n\n{len(rows) - _MOST_ROWS:,} more rows are in report.html." if len(rows) > _MOST_ROWS else ""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + more


def _folded(label: str, body: str) -> str:
    return f"<details><summary>{label}</summary>\n\n{body}\n\n</details>"


def _examples(summary: Summary) -> Iterator[str]:
    # No line starts with a user's text, so none can close the block.
    blocks = ["\n".join(["```diff", *excerpt_of(change, _TEXT), "```"]) for change in summary.examples]
    if blocks:
        yield "\n\n".join(["### Newly broken", *blocks[:_FIRST_EXAMPLES]])
    if rest := blocks[_FIRST_EXAMPLES:]:
        yield _folded(f"{len(rest)} more", "\n\n".join(rest))


def _blocks(summary: Summary) -> Iterator[str]:
    shown, folded = overview.fold_relations(summary)
    yield f"## Alteron: {_TITLES[summary.verdict]}"
    yield inert(summary.reason)
    yield f"Compared: {inert(overview.title(summary))}."
    yield _table([*overview.shown_guards(summary), *shown])
    if folded:
        yield _folded(f"{len(folded)} more relations: {overview.count_results(folded)}", _table(folded))
    yield from map(inert, overview.remarks(summary))
    yield from _examples(summary)
    yield from (f"Note: {inert(note)}" for note in summary.notes)


def render_markdown(summary: Summary) -> str:
    signature = " ".join(f"{name}:{value}" for name, value in summary.signature.items())
    advice = " Run `alteron explain` to see what they share." if summary.examples else ""
    end = [f"`report.html` has the whole report, and `{CHANGES}` every changed pair.{advice}"]
    end.append(f"<sub>{_code(visible(signature, _SENTENCE))}</sub>\n")
    kept, room = [], _LIMIT - sum(len(block.encode()) for block in end)
    blocks = list(_blocks(summary))
    for block in blocks:
        if (size := len(block.encode()) + 2) <= room:
            kept.append(block)
            room -= size
    cut = [] if len(kept) == len(blocks) else ["Some parts were left out, to stay within GitHub's limit."]
    return "\n\n".join([*kept, *cut, *end])
