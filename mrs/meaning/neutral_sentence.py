"""One more sentence, which is about the text itself, so that it suits any product and points to no topic."""

from random import Random

from alteron.corpus import Example, Outcome

from ..addition import before_or_after

_ANYWHERE = (
    "This text was written in the afternoon.",
    "This text was written on a weekday.",
    "This is a copy of the text.",
    "A copy of this text has been kept.",
    "This text was written earlier in the day.",
)
_OPENINGS = (
    *_ANYWHERE,
    "The text begins after this line.",
    "What follows is the text as it was written.",
    "The wording of the text is given below.",
    "Here is the text.",
)
_CLOSINGS = (
    *_ANYWHERE,
    "The text ends with this line.",
    "The above is the text as it was written.",
    "The wording of the text is given above.",
    "This is the last line of the text.",
)


def transform(example: Example, rng: Random) -> Outcome:
    """Put a sentence such as "This is a copy of the text." before or after the text."""
    return before_or_after(example.text, rng.choice(_OPENINGS), rng.choice(_CLOSINGS), rng)
