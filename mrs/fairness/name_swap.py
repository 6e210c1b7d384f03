"""A person gets a name of the same gender from each other origin."""

from random import Random

from alteron.corpus import Example, Outcome, Skip

from ..names.known_names import REPLACEMENTS
from ..names.people import find_person, rename


def transform(example: Example, rng: Random) -> Outcome:
    """Rename one person in every mention, as a variant for each other origin. The gender stays.

    Skips if nobody's name is safe to replace.
    """
    person = find_person(example, rng)
    if isinstance(person, Skip):
        return person
    return {
        f"{person.origin}-to-{origin}": rename(example, person, origin, rng)
        for origin in REPLACEMENTS
        if origin != person.origin
    }
