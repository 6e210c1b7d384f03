"""Gather every case, and hide the sealed ones' names."""

from dataclasses import replace
from random import Random
from types import ModuleType

import open_faults
import open_sound
from case import Case
from poisoned import poisoned_cases
from sealed import faults, sound

SEED = 2026
SIBLINGS = {"sst2-minilm": 5, "sst2-sgd": 6, "agnews-sgd": 6}  # runs that differ only in seed


def all_cases() -> list[Case]:
    """Return the cases, with those that need no transformer first. Sealed ones are numbered in a shuffled order."""
    visible, hidden = _cases_in(open_faults, open_sound), _cases_in(faults, sound)
    if {case.id for case in hidden} != _draw(visible + hidden):
        raise ValueError("The cases under sealed/ are not those that the seeded draw picks.")
    Random(SEED).shuffle(hidden)
    sealed = [replace(case, id=f"sealed-{number:02}", sealed=True) for number, case in enumerate(hidden, start=1)]
    return sorted([*visible, *sealed, *poisoned_cases()], key=lambda case: "minilm" in case.baseline)


def _cases_in(*modules: ModuleType) -> list[Case]:
    return [each for module in modules for each in vars(module).values() if isinstance(each, Case)]


def _draw(cases: list[Case]) -> set[str]:
    """Return the names of a third of the cases of each group and kind of model."""
    drawn = set()
    for group, kind in {(case.group, case.kind) for case in cases}:
        names = sorted(case.id for case in cases if (case.group, case.kind) == (group, kind))
        drawn |= set(Random(f"{SEED} {group} {kind}").sample(names, len(names) // 3))
    return drawn
