"""Finding the places for a change in every text of a source, and choosing among them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import TypeVar

import regex

from alteron.corpus import Edit, Example
from alteron.relations.spans import find_phrases, is_editable, words

T = TypeVar("T")

_SHARE = 0.3
_GAP = regex.compile(r"(?<=[\w,.;!?]) (?=[\p{L}\p{N}])")


def all_words(example: Example) -> Iterator[tuple[int, regex.Match[str]]]:
    """Yield each editable word of an example, as (index of its text, match)."""
    return ((part, word) for part, text in enumerate(example.texts) for word in words(text))


def rewrite_words(example: Example, change: Callable[[str], str]) -> list[Edit]:
    """Return an edit for each editable word that `change` alters."""
    return [Edit(*word.span(), new, part) for part, word in all_words(example) if (new := change(word[0])) != word[0]]


def all_matches(example: Example, pattern: regex.Pattern[str]) -> Iterator[tuple[int, regex.Match[str]]]:
    """Yield each editable match of a pattern in an example, as (index of its text, match)."""
    return ((part, found) for part, text in enumerate(example.texts) for found in find_phrases(pattern, text))


def rewrite_matches(example: Example, pattern: regex.Pattern[str], change: Callable[[str], str]) -> list[Edit]:
    """Return an edit for each editable match of a pattern, which puts `change` of it in its place."""
    return [Edit(*found.span(), change(found[0]), part) for part, found in all_matches(example, pattern)]


def respace(example: Example, replacement: str) -> list[Edit]:
    """Return an edit for each single space before a word, which puts `replacement` in its place.

    A space stays within "10 000" or "is n't", and beside a protected span.
    """
    return [
        Edit(*gap.span(), replacement, part)
        for part, text in enumerate(example.texts)
        for gap in find_phrases(_GAP, text)
        if is_editable(text, gap.start() - 1, gap.end() + 1)
        and not (text[gap.start() - 1].isdigit() and text[gap.end()].isdigit())
        and not text.startswith("n't", gap.end())
    ]


def some(sites: Sequence[T], rng: Random) -> list[T]:
    """Return a random sample of about three in ten of the sites, and at least one if there are any."""
    return rng.sample(sites, max(1, round(_SHARE * len(sites)))) if sites else []


def at_most(count: int, sites: Sequence[T], rng: Random) -> list[T]:
    """Return a random sample of `count` sites, or all of them in random order if there are fewer."""
    return rng.sample(sites, min(count, len(sites)))


def one_way(ways: Mapping[str, Sequence[Edit]], rng: Random) -> dict[str, Sequence[Edit]]:
    """Return one of the named lists of edits that is not empty, at random, as {name: edits}. Empty if all are."""
    names = [name for name, edits in ways.items() if edits]
    if not names:
        return {}
    name = rng.choice(names)
    return {name: ways[name]}
