"""Models that give a number, such as a rating, a similarity or a relevance."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from math import inf, isfinite
from statistics import pstdev
from typing import Any, ClassVar

from alteron.task.output import LEEWAY, NO_ANSWER, Output
from alteron.task.task import Rename, Shape, Task

_OF_SPREAD = 0.3
_RIGHT = 2  # times its leeway
_WORTH_A_LABEL = 0.1  # leeways


def value_of(answer: str) -> float:
    """Return the number in an answer or a label, or NaN where there is no answer."""
    return float("nan" if answer == NO_ANSWER else answer.partition(LEEWAY)[0])


def leeway_of(answer: str) -> float:
    """Return how far an answer may move and still be the same."""
    return float(answer.partition(LEEWAY)[2] or 0)


def leeways_apart(first: str, second: str) -> float:
    """Return how far the second answer lies from the first, in the first one's leeways. 0 if one is no answer."""
    distance = 0 if NO_ANSWER in (first, second) else abs(value_of(first) - value_of(second))
    return distance / max(leeway_of(first), 1e-300)


def leeway_for(answers: Iterable[str]) -> float:
    """Return how far a model's answers may move: about a quarter of the standard deviation of these.

    It is the model's own, since a reranker's scale has nothing to do with the labels', or with the last version's.
    The outer tenths are pulled in first, or a few wild answers would let every other one move.
    """
    values = sorted(map(value_of, answers))
    low, high = values[len(values) // 10], values[-1 - len(values) // 10]
    spread = pstdev(min(max(value, low), high) for value in values) or pstdev(values)
    return float(f"{_OF_SPREAD * spread:.2g}")


@dataclass(frozen=True)
class ScoreTask(Task):
    """The task whose answer is a number. A model's is written with its leeway, as in 3.52±0.31."""

    shape: ClassVar[Shape] = "number"
    result_form: ClassVar[str] = "a finite number"

    def read_label(self, value: Any, text: str) -> str:
        """Return a number as an answer, to seven digits."""
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = inf
        if not isfinite(number):
            raise ValueError("not a number")
        return repr(float(f"{number:.7g}") + 0.0)

    def read_result(self, result: Any, text: str) -> tuple[str, float | None]:
        """Return a model's number, which may stand alone in a list or under "score"."""
        if isinstance(result, Mapping):
            result = result.get("score")
        elif isinstance(result, Iterable) and not isinstance(result, str):
            [result] = result
        return self.read_label(result, text), None

    def parts(self, answer: str) -> Mapping[Hashable, str]:
        """Return nothing, since a number names no class."""
        return {}

    def renamed(self, answer: str, rename: Rename) -> str:
        """Return the number as it is."""
        return answer

    def show(self, answer: str, text: str) -> str:
        """Return the number to four digits."""
        return answer if answer == NO_ANSWER else f"{value_of(answer):.4g}"

    def error(self, output: Output, label: str) -> float:
        """Return the distance from the label."""
        return inf if output.label == NO_ANSWER else abs(value_of(output.label) - value_of(label))

    def is_right(self, output: Output, label: str | None) -> bool:
        """Tell whether a number lies within twice its leeway of the label."""
        return label is not None and self.error(output, label) <= _RIGHT * leeway_of(output.label)

    def holds_up(self, own: Output, other: Output, label: str | None) -> bool:
        """Tell whether a version is as near the label as the other, give or take the other's leeway."""
        return label is not None and self.error(own, label) <= self.error(other, label) + leeway_of(other.label)

    def newly_fails(self, old: Output, new: Output, label: str | None) -> bool:
        """Tell whether a number has moved, and is not right. One that only ranks is never right, and must stay."""
        return not (self.same_answer(old, new) or self.is_right(new, label))

    def same_answer(self, first: Output, second: Output) -> bool:
        """Tell whether the second number lies within the first one's leeway."""
        distance = abs(value_of(first.label) - value_of(second.label))
        return first.label == second.label or distance <= leeway_of(first.label)

    def is_worth_a_label(self, old: str, new: str) -> bool:
        """Tell whether two numbers differ by a tenth of a leeway. Many moves within one add up to a worse model."""
        return leeways_apart(old, new) > _WORTH_A_LABEL

    def is_matched(self, label: str | None, old: Output, new: Output) -> bool:
        """Tell whether both versions give a number. Each is then held to its own, which need not be near the label."""
        return NO_ANSWER not in (old.label, new.label)
