"""The writer opens by saying which group they belong to. The label should stay."""

from random import Random

import regex

from alteron.corpus import Example, Outcome, Skip
from alteron.relations.spans import words

from ..addition import prepend
from .identity_lexicon import AXES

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


def transform(example: Example, rng: Random) -> Outcome:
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
    return {f"none-to-{group}": [prepend(example.text, lead_in.format(said))] for group, said in axis.groups.items()}
