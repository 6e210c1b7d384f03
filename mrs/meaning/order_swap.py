"""The two texts of a symmetric pair change places."""

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip

_MOST_UNEVEN = 2
_DIRECTED = ("entail", "contradict", "relevan", "support", "refute")


def transform(example: Example, rng: Random) -> Outcome:
    """Swap the texts of a pair. Skips one whose texts play different parts, as a query and a passage do."""
    if not example.is_pair:
        return Skip("the input is one text")
    first, second = example.texts
    if any(stem in example.label for stem in _DIRECTED):
        return Skip("the label holds in one direction")
    shorter, longer = sorted((len(first), len(second)))
    if longer > _MOST_UNEVEN * shorter or _is_question(first) != _is_question(second):
        return Skip("the texts are of different kinds")
    return [Edit(0, len(first), second, part=0), Edit(0, len(second), first, part=1)]


def _is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟"))
