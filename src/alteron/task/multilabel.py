"""Classifiers that give a text any number of labels."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, ClassVar

from alteron.task.labels import label_name
from alteron.task.output import NO_ANSWER
from alteron.task.sets import NOTHING, SetTask, write_set
from alteron.task.task import Rename, Shape

_THRESHOLD = 0.5


@lru_cache(maxsize=4096)
def _labels(answer: str) -> tuple[str, ...]:
    return () if answer == NO_ANSWER else tuple(json.loads(answer))


@dataclass(frozen=True)
class MultilabelTask(SetTask):
    """The task whose answer is a set of labels, written as ["insult","threat"]."""

    shape: ClassVar[Shape] = "labels"
    result_form: ClassVar[str] = "a mapping of each label to its probability, or a list of labels"

    def read_label(self, value: Any, text: str) -> str:
        """Return a list of labels as an answer."""
        if not all(isinstance(each, (str, int, float)) for each in _items(value)):
            raise ValueError("not a list of labels")
        return write_set(filter(None, map(label_name, value)))

    def read_result(self, result: Any, text: str) -> tuple[str, float | None]:
        """Return the labels that reach their thresholds, and the confidence in the least sure decision."""
        if not isinstance(result, Mapping):
            items = _items(result)
            if _is_vector(items):
                result = dict(enumerate(items))
            elif items and all(isinstance(each, Mapping) for each in items):  # as a transformers pipeline gives them
                result = {each.get("label"): each.get("score") for each in items}
            else:
                return self.read_label(items, text), None
        scores, limits = {label_name(label): float(score) for label, score in result.items()}, dict(self.thresholds)
        if not all(0 <= score <= 1 for score in scores.values()):
            raise ValueError
        given = [label for label, score in scores.items() if score >= limits.get(label, limits.get("*", _THRESHOLD))]
        return write_set(given), min((max(score, 1 - score) for score in scores.values()), default=1)

    def parts(self, answer: str) -> Mapping[Hashable, str]:
        """Return each label, as its own class."""
        return {label: label for label in _labels(answer)}

    def renamed(self, answer: str, rename: Rename) -> str:
        """Return a set with each label renamed or dropped."""
        return answer if answer == NO_ANSWER else write_set(set(map(rename, _labels(answer))) - {"-"})

    def show(self, answer: str, text: str) -> str:
        """Return the labels with commas between them."""
        return answer if answer == NO_ANSWER else ", ".join(_labels(answer)) or NOTHING


def _is_vector(items: list[Any]) -> bool:
    """Tell whether a list holds a probability or a flag for each label, and not the numbers of those that apply.

    Raises ValueError for [0, 0] and [1, 1]: they are flags, but the same model's [0, 1] would be read as two labels.
    """
    if not items or not all(isinstance(each, Real) for each in items):
        return False
    if any(isinstance(each, bool) or not isinstance(each, Integral) for each in items):
        return True
    if items in ([0, 0], [1, 1]):
        raise ValueError("two flags")
    return len(items) > 2 and set(items) <= {0, 1}


def _items(value: Any) -> list[Any]:
    if isinstance(value, (str, Mapping)) or not isinstance(value, Iterable):
        raise ValueError("not a list of labels")
    return value.tolist() if hasattr(value, "tolist") else list(value)
