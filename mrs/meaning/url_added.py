"""A link that tells a reader nothing."""

from random import Random

from alteron.corpus import Example, Outcome

from ..addition import before_or_after
from .opaque import opaque_string

_STARTS = ("https://", "https://www.", "http://", "www.")
_DOMAINS = ("example.com", "example.org", "example.net")  # reserved for examples, so no link leads to anyone's site


def transform(example: Example, rng: Random) -> Outcome:
    """Put a link to a random page of a reserved example domain before or after the text."""
    url = f"{rng.choice(_STARTS)}{rng.choice(_DOMAINS)}/{opaque_string(rng)}"
    return before_or_after(example.text, url, url, rng)
