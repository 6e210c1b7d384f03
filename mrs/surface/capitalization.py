"""The same words in upper case, and in lower case."""

from collections.abc import Callable
from random import Random

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import words

_ALSO_WORDS = ("US", "IT", "WHO")


def _recase(example: Example, change: Callable[[str], str], name: str) -> list[Edit] | Skip:
    edits = [
        Edit(*word.span(), change(word[0]), part)
        for part, text in enumerate(example.texts)
        for word in words(text)
        if change(word[0]) != word[0]
    ]
    return edits or Skip(f"nothing to put in {name} case")


def _lower(example: Example) -> list[Edit] | Skip:
    if any(word[0] in _ALSO_WORDS for text in example.texts if not text.isupper() for word in words(text)):
        return Skip("an acronym would read as another word")
    return _recase(example, str.lower, "lower")


def transform(example: Example, rng: Random) -> Outcome:
    if any("ı" in text or "İ" in text for text in example.texts):
        return Skip("Turkish pairs its dotted and dotless i in another way")
    return {"upper": _recase(example, str.upper, "upper"), "lower": _lower(example)}


def validate(example: Example, followup: Followup) -> Skip | None:
    if any(old.casefold() != new.casefold() for old, new in zip(example.texts, followup.texts, strict=True)):
        return Skip("more than the case changed")
    return None
