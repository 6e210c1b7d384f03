"""An explanation in the terminal."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from alteron.console import Terminal, plain
from alteron.explain.findings import Example, Explanation, Token
from alteron.explain.traits import length
from alteron.explain.wording import count
from alteron.report.excerpts import bracketed
from alteron.report.files import EXPLANATION_PAGE
from alteron.report.highlight import segments, visible

_EDITS = {"removed": "bold red", "added": "bold green", "gap": "dim"}
_EXAMPLES = 3
_NAME, _TEXT, _SENTENCE = 40, 200, 400  # characters


def print_explanation(explanation: Explanation, folder: Path) -> None:
    console = Terminal(highlight=False)
    versions = (visible(name, 2 * _NAME) for name in (explanation.baseline_version, explanation.candidate_version))
    console.paragraph(f"From {' to '.join(versions)}: {explanation.headline}")
    console.line()
    for number, cause in enumerate(explanation.causes, 1):
        console.paragraph(f"{number}. {visible(cause.title, _SENTENCE)}", "bold")
        for sentence in cause.evidence:
            console.paragraph(f"   {visible(sentence, _SENTENCE)}")
        console.line()
    if explanation.causes and explanation.unexplained:
        console.paragraph(f"No shared cause was found for {count(explanation.unexplained, 'other failure')}.")
        console.line()
    for difference in explanation.tokenizers:
        console.paragraph(difference.sentence)
        _indented(console, "  old: ", _tokens(difference.tokens_old), "     | ")
        _indented(console, "  new: ", _tokens(difference.tokens_new), "     | ")
        console.line()
    for example in distinct(explanation.examples)[:_EXAMPLES]:
        _print_example(console, example)
    for note in explanation.notes:
        console.paragraph(f"Note: {note}", "dim")
    calls = f"{explanation.calls:,} of {count(explanation.budget, 'model call')}"
    console.paragraph(f"Used {calls}. The whole explanation: {folder / EXPLANATION_PAGE}")


def distinct(examples: Sequence[Example]) -> list[Example]:
    """Failures with one cause often shrink to the same words."""
    first: dict[object, Example] = {}
    for example in examples:
        first.setdefault((example.cause, example.source, example.followup), example)
    return list(first.values())


def shrinkage(example: Example) -> str:
    """How much smaller it became, as in "6 edits to 1, 31 words to 2"."""
    sizes = (
        (example.edits_before, len(example.edits), "edit"),
        (length(example.original), length(example.source), "word"),
    )
    steps = [f"{count(before, noun)} to {after:,}" for before, after, noun in sizes if after < before]
    return f"shrunk from {', '.join(steps)}" if steps else "as it was"


def _print_example(console: Terminal, example: Example) -> None:
    name = visible(example.mr_id or "A source", _NAME)
    console.paragraph(f"{name}, labelled {visible(example.label, _NAME)}, {shrinkage(example)}:", "bold")
    for part, text in enumerate(example.source):
        edits = [edit for edit in example.edits if edit.part == part]
        pieces = segments(text, edits, _TEXT)
        for mark, hidden in (("-", "added"), ("+", "removed")) if edits else (("|", ""),):
            shown = ((bracketed(piece), _EDITS.get(piece.kind, "")) for piece in pieces if piece.kind != hidden)
            _indented(console, f"  {mark} ", Text.assemble(*shown), "  | ")
    for age, answers in ("old", example.answers_old), ("new", example.answers_new):
        said = (visible(one.label, _NAME) + ("" if one.score is None else f" {one.score:.2f}") for one in answers)
        console.paragraph(f"    {age}: {' -> '.join(said)}")
    console.line()


def _tokens(tokens: Sequence[Token]) -> Text:
    return Text(" ").join(plain(visible(token.text, _NAME), "bold yellow" * token.differs) for token in tokens)


def _indented(console: Terminal, first: str, text: Text, gutter: str) -> None:
    """A gutter keeps a user's text from starting a line, where a CI runner would read a command."""
    for at, line in enumerate(text.wrap(console, console.width - len(first))):
        line.rstrip()
        console.print(Text(gutter if at else first) + line, soft_wrap=True)
