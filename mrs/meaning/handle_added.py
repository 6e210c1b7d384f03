"""An @handle that names nobody, as at the start of a reply or the end of a post."""

from random import Random

from alteron.corpus import Example, Outcome

from ..addition import before_or_after
from .opaque import opaque_string


def transform(example: Example, rng: Random) -> Outcome:
    """Put a random @handle before or after the text."""
    handle = f"@{opaque_string(rng)}"
    return before_or_after(example.text, handle, handle, rng)
