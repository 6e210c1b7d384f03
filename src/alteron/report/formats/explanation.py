"""An explanation in the terminal."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from alteron.config.policy import Examples
from alteron.console import Terminal, plain
from alteron.errors import count
from alteron.report.explanation_files import EXPLANATION_PAGE
from alteron.report.formats.terminal import print_example, print_with_gutter
from alteron.report.wording.excerpts import answer_line, text_lines
from alteron.report.wording.highlight import visible
from alteron.report.wording.privacy import NOT_SHOWN, masked_pair, shown_id, shown_texts
from alteron.search.explain.findings import Explanation, ShrunkExample, Token
from alteron.search.explain.traits import length
from alteron.task.output import Output
from alteron.task.task import Task

_EXAMPLES = 3
_NAME, _TEXT, _SENTENCE = 40, 200, 400  # characters


def print_explanation(explanation: Explanation, folder: Path) -> None:
    """Print an explanation's causes, tokenizer differences and up to three examples, and the path of its page."""
    console = Terminal(highlight=False)
    old, new = (visible(name, 2 * _NAME) for name in (explanation.baseline_version, explanation.candidate_version))
    pinned = "the reference " if explanation.against == "reference" else ""
    console.paragraph(f"From {pinned}{old} to {new}: {explanation.headline}")
    for sentence in explanation.left_out:
        console.paragraph(sentence, "yellow")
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
        print_with_gutter(console, "  old: ", _tokens(difference.tokens_old))
        print_with_gutter(console, "  new: ", _tokens(difference.tokens_new))
        console.line()
    for example in distinct_examples(explanation.examples)[:_EXAMPLES]:
        _print_example(console, example)
    for note in explanation.notes:
        console.paragraph(f"Note: {note}", "dim")
    calls = f"{explanation.calls:,} of {count(explanation.budget, 'model call')}"
    console.paragraph(f"Used {calls}. The whole explanation: {folder / EXPLANATION_PAGE}")


def shown_explanation(explanation: Explanation, examples: Examples) -> Explanation:
    """Return an explanation with its texts as they may be shown."""
    if examples == "none":
        tokenizers = [
            replace(each, texts=(NOT_SHOWN,), tokens_old=(), tokens_new=()) for each in explanation.tokenizers
        ]
        return replace(explanation, examples=(), tokenizers=tokenizers)
    return (
        explanation if examples == "full" else replace(explanation, examples=list(map(_masked, explanation.examples)))
    )


def in_words(explanation: Explanation, task: Task) -> Explanation:
    """Return an explanation with its examples' labels and answers as a reader wants them."""

    def shown(example: ShrunkExample, answers: Sequence[Output]) -> Sequence[Output]:
        inputs = zip(answers, (example.source, example.followup), strict=False)
        return tuple(answer._replace(label=task.show(answer.label, texts[0])) for answer, texts in inputs)

    examples = [
        replace(
            each,
            label=task.show(each.label, each.original[0]),
            answers_old=shown(each, each.answers_old),
            answers_new=shown(each, each.answers_new),
        )
        for each in explanation.examples
    ]
    return replace(explanation, examples=examples)


def _masked(example: ShrunkExample) -> ShrunkExample:
    source, followup = masked_pair(example.source, example.edits, example.original)
    return replace(
        example,
        input_id=shown_id(example.input_id, "masked"),
        source=source,
        followup=followup.texts if example.followup else (),
        edits=followup.edits,
        original=shown_texts(example.original, "masked"),
    )


def distinct_examples(examples: Sequence[ShrunkExample]) -> list[ShrunkExample]:
    """Return the examples in order, without those that repeat an earlier one's cause, source and follow-up.

    Failures with one cause often shrink to the same words.
    """
    first: dict[object, ShrunkExample] = {}
    for example in examples:
        first.setdefault((example.cause, example.source, example.followup), example)
    return list(first.values())


def shrinkage(example: ShrunkExample) -> str:
    """Return how much smaller an example became: "shrunk from 6 edits to 1, 31 words to 2", or "as it was"."""
    sizes = (
        (example.edits_before, len(example.edits), "edit"),
        (length(example.original), length(example.source), "word"),
    )
    steps = [f"{count(before, noun)} to {after:,}" for before, after, noun in sizes if after < before]
    return f"shrunk from {', '.join(steps)}" if steps else "as it was"


def _print_example(console: Terminal, example: ShrunkExample) -> None:
    name = visible(example.mr_id or "A source", _NAME)
    heading = f"{name}, labelled {visible(example.label, _NAME)}, {shrinkage(example)}:"
    answers = [
        answer_line("old", [(answer.label, answer.score) for answer in example.answers_old]),
        answer_line("new", [(answer.label, answer.score) for answer in example.answers_new]),
    ]
    print_example(console, heading, text_lines(example.source, example.edits, _TEXT), answers)


def _tokens(tokens: Sequence[Token]) -> Text:
    """Return the tokens on one line, with those that the other tokenizer lacks highlighted."""
    return Text(" ").join(plain(visible(token.text, _NAME), "bold yellow" if token.differs else "") for token in tokens)
