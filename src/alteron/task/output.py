"""What a model returns for one input."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

NO_ANSWER = "(no answer)"
"""Stands for a model's answer that is none of the labels. It is wrong, and fails every relation."""

LEEWAY = "±"
"""Stands between a number that a model gives, and how far that may move."""

SCORE_PLACES = 4
"""The decimal places to which scores are rounded."""


class Output(NamedTuple):
    """A model's answer to one input, with what is known of how it read that input."""

    label: str
    score: float | None
    """The confidence in `label`; None from a model that gives none."""
    tokens: Hashable | None = None
    """Equal for inputs that the tokenizer cannot tell apart; None where the tokenizer is not known."""
    truncated: bool = False
    """Whether the input was cut to the model's length limit."""

    def agrees_with(self, other: Output, tolerance: float = 1e-3) -> bool:
        """Tell whether two outputs have the same label, and scores that differ by less than `tolerance`."""
        if LEEWAY in self.label and LEEWAY in other.label:
            return _numbers_agree(self.label, other.label, tolerance)
        return self.label == other.label and abs((self.score or 0) - (other.score or 0)) < tolerance


def _numbers_agree(first: str, second: str, tolerance: float) -> bool:
    """Tell whether two numbers differ by no more than `tolerance` of their scale, taken as twenty leeways."""
    try:
        (one, leeway), (other, _) = (map(float, each.split(LEEWAY)) for each in (first, second))
    except ValueError:  # they are classes with that sign in their names
        return first == second
    return abs(one - other) <= tolerance * 20 * leeway
