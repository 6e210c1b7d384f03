"""The label that a follow-up can be trained on. Some expectations only say what it is not."""

from collections.abc import Collection
from typing import assert_never

from alteron.relations.expectations import Expectation
from alteron.task.labels import is_neutral


def followup_label(expectation: Expectation, label: str, classes: Collection[str]) -> str | None:
    """Return the label of a follow-up whose source has `label`, or None if several would meet the expectation."""
    match expectation:
        case "same-label" | "not-weaker":
            return label
        case "not-stronger":
            may_fade = any(is_neutral(other) for other in classes if other != label)
            return None if may_fade else label
        case "label-flips":
            polar = len(classes) == 2 and not any(map(is_neutral, classes))
            return next(other for other in classes if other != label) if polar else None
        case "entailment-reversed":
            # A negated contradiction may be entailed or merely possible.
            return "contradiction" if label == "entailment" else None
        case _:
            assert_never(expectation)
