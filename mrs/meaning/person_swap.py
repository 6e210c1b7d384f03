"""A person gets another name of the same origin and gender."""

from random import Random

from alteron.corpus import Example, Outcome, Skip

from ..names.people import find_person, rename


def transform(example: Example, rng: Random) -> Outcome:
    """Give one person another name of the same origin and gender, in every mention. Skips if nobody's is safe."""
    person = find_person(example, rng, of_known_origin=True)
    return person if isinstance(person, Skip) else rename(example, person, person.origin, rng)
