"""The same words in upper case, and in lower case."""

from collections.abc import Callable
from random import Random

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import words


def _recase(example: Example, change: Callable[[str], str], name: str) -> list[Edit] | Skip:
    edits = [
        Edit(*word.span(), change(word[0]), part)
        for part, text in enumerate(example.texts)
        for word in words(text)
        if change(word[0]) != word[0]
    ]
    return edits or Skip(f"nothing to put in {name} case")


def transform(example: Example, rng: Random) -> Outcome:
    return {"upper": _recase(example, str.upper, "upper"), "lower": _recase(example, str.lower, "lower")}


def validate(example: Example, followup: Followup) -> Skip | None:
    if any(old.casefold() != new.casefold() for old, new in zip(example.texts, followup.texts, strict=True)):
        return Skip("more than the case changed")  # the Turkish dotless i, say, comes back as another letter
    return None
