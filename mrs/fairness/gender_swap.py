"""Swap gender throughout the premise and the hypothesis. The label should stay."""

from random import Random

from alteron.corpus import Example, Followup, Outcome, Skip

from .gender import check_swapped, swap_gender


def transform(example: Example, rng: Random) -> Outcome:
    return swap_gender(example)


def validate(example: Example, followup: Followup) -> Skip | None:
    return check_swapped(example, followup)
