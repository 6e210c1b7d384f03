"""What a label's name says about sentiment."""

import regex

from alteron.corpus import Skip
from alteron.task.labels import is_neutral

POSITIVE, NEGATIVE = 1, -1

NEUTRAL_LABEL = Skip("the label is neutral")

_SIDES = {"positive": POSITIVE, "pos": POSITIVE, "negative": NEGATIVE, "neg": NEGATIVE}
_DEGREES = {"very", "strongly", "highly", "extremely", "mostly", "somewhat", "slightly", "weakly", "mildly"}


def _words(label: str) -> list[str]:
    """Return the words of a label in lower case: "very_Positive" and "veryPositive" both have two."""
    return regex.findall(r"[^\W_]+", regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", label).casefold())


def side_of(label: str) -> int | Skip:
    """Return POSITIVE or NEGATIVE for a label's name, or a `Skip` if it is neutral or names neither.

    The names are "positive", "pos", "negative" and "neg", in any case and with any degree such as "very". Numbers name
    neither: data sets disagree on what 0 and 1 mean.
    """
    if is_neutral(label):
        return NEUTRAL_LABEL
    name = " ".join(part for part in _words(label) if part not in _DEGREES)
    return _SIDES.get(name) or Skip("the label names no polarity")
