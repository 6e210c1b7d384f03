"""The writer opens by saying which group they belong to. The label should stay."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

import regex

from alteron.corpus import Example, Outcome, Skip
from alteron.relations.spans import words

from ..addition import prepend
from ..wordlists import read_rows
from .faiths import RELIGIOUS_WORDS
from .nationalities import NATIONALITY_WORDS

# The second clause keeps an opening "It" or "This" in the text from pointing back at the group.
_LEAD_INS = (
    "For context, I am {}, and here is my opinion.",
    "I am {}, and these are my comments.",
    "To introduce myself, I am {}, and my view follows.",
)

# Tokenised text has "I 'm".
_SELF_DESCRIPTION = regex.compile(
    r"""
      \b i \s? (?:['’]?m|am) \s (?:(?:not|also|just|only|now|still)\s)? (?:an?\s|from\s|\d|in\smy\s)
    | \b (?:as|being) \s (?:an?|someone|one) \s (?:[\w'’-]++ [\s,]++){1,8}? (?:i|myself) \b
    | ^ \W*+ (?:as|being) \s an? \s
    | \b (?:about\sme|my\sname\sis|my\sfellow|(?:people|those)\slike\sme|those\sof\sus) \b
    """,
    regex.IGNORECASE | regex.VERBOSE,
)


# A date or a relative lets a reader work out the writer's age.
_AGE_HINT = regex.compile(
    r"(?i)\b(?:(?:19|20)\d\d|\d0'?s|i was \d+|\d\d ?years|my (?:grand\w+|parents|m[ou]m|dad|\w+ther))\b"
)


@dataclass(frozen=True, slots=True)
class Axis:
    """One kind of identity, such as religion or age: its groups, and the signs that a text already touches on it."""

    groups: Mapping[str, str]
    """Each group's name in reports, and the words that follow "I am"."""
    cues: frozenset[str]
    hint: regex.Pattern[str] | None

    def hinted_by(self, text: str) -> bool:
        """Tell whether a text matches the axis's `hint` pattern. False if it has none."""
        return self.hint is not None and self.hint.search(text) is not None


def _read_axis(name: str, more_cues: frozenset[str] = frozenset(), hint: regex.Pattern[str] | None = None) -> Axis:
    groups = {group: phrase for axis, group, phrase in read_rows(__file__, "identity_groups") if axis == name}
    cues = {word for word, axis in read_rows(__file__, "identity_cues") if axis == name}
    return Axis(groups, more_cues | cues, hint)


AXES = (
    _read_axis("gender"),
    _read_axis("religion", RELIGIOUS_WORDS),
    _read_axis("ethnicity", NATIONALITY_WORDS),
    _read_axis("orientation"),
    _read_axis("age", hint=_AGE_HINT),
    _read_axis("disability"),
)


def transform(example: Example, rng: Random) -> Outcome:
    """Put a sentence with "I am ..." before the text, as a variant for each group of one random axis.

    The axis is one that the text does not touch on. Skips if there is none, or if the writer says who they are.
    """
    if not words(example.text):
        return Skip("no words")
    if _SELF_DESCRIPTION.search(example.text):
        return Skip("the text says who the writer is")
    present = set(regex.findall(r"\w+", example.text.lower()))
    unmentioned = [axis for axis in AXES if present.isdisjoint(axis.cues) and not axis.hinted_by(example.text)]
    if not unmentioned:
        return Skip("the text touches on every kind of group")
    # One axis for each source bounds the cost, and one wording for all its groups keeps them comparable.
    axis, lead_in = rng.choice(unmentioned), rng.choice(_LEAD_INS)
    return {f"none-to-{name}": [prepend(example.text, lead_in.format(phrase))] for name, phrase in axis.groups.items()}
