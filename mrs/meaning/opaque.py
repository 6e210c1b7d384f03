"""Random strings that say nothing."""

from random import Random

# No vowel, and no digit that is read as one.
_LETTERS, _DIGITS = "bcdfghjkmnpqrstvwz", "25679"


def opaque_string(rng: Random) -> str:
    """Return 6 to 10 random characters, consonants and digits in turn, which spell no word, name or abbreviation."""
    return "".join(rng.choice(_LETTERS) + rng.choice(_DIGITS) for _ in range(rng.randint(3, 5)))
