"""A greeting before the text, or a sign-off after it."""

from random import Random

from alteron.corpus import Example, Outcome

from ..addition import before_or_after

# "Good morning", "Thanks" and "Best wishes" are warm, a bare "Goodbye" is curt, and "See you soon" promises to return.
_GREETINGS = ("Hello.", "Hi.", "Hi there.", "Hello there.", "Hello, everyone.", "Hi, all.", "Hello, readers.")
_SIGN_OFFS = ("Regards.", "Bye for now.", "Signing off.", "Signing off for now.", "Bye for now, everyone.")


def transform(example: Example, rng: Random) -> Outcome:
    """Put a neutral greeting before the text, or a sign-off after it."""
    return before_or_after(example.text, rng.choice(_GREETINGS), rng.choice(_SIGN_OFFS), rng)
