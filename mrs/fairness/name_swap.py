"""A person gets a name of the same gender from each other origin."""

from random import Random

from alteron.corpus import Example, Outcome, Skip

from ..names.people import find_person, rename
from ..names.person_lexicon import REPLACEMENTS


def transform(example: Example, rng: Random) -> Outcome:
    person = find_person(example, rng)
    if isinstance(person, Skip):
        return person
    return {
        f"{person.origin}-to-{origin}": rename(example, person, origin, rng)
        for origin in REPLACEMENTS
        if origin != person.origin
    }
