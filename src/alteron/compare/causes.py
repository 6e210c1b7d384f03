"""Reading a cause from a version's confusion matrix."""

import json
from math import inf

import numpy as np
from numpy.typing import NDArray

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import kappa_p_value
from alteron.config.policy import MIN_MATCHED
from alteron.errors import AlteronError

_ABOVE_CHANCE = 0.01  # the p-value by which a baseline must beat chance
_RESTORED = 0.75  # the share of lost accuracy that a relabelling must win back
_FEWEST_SWAPPED, _SWAPPED_RATIO = 10, 3  # sources of another class under one answer, and against those of its own

_Matrix = NDArray[np.int64]


def _confusion(given: Indices, positions: Indices, comparison: Comparison) -> _Matrix:
    """Rows are true classes, and columns answers. The last of each is for no answer."""
    matrix = np.zeros((len(comparison.labels) + 1,) * 2, dtype=np.int64)
    np.add.at(matrix, (comparison.gold[positions], given[positions]), 1)
    return matrix


def _beats_chance(matrix: _Matrix) -> bool:
    """Chance is the accuracy of the same answers in a shuffled order, so that unbalanced classes do not mislead."""
    if matrix.trace() * matrix.sum() <= matrix.sum(0) @ matrix.sum(1):
        return False
    if matrix.sum() < MIN_MATCHED:
        return True  # too few to test; every relation will be insufficient
    return kappa_p_value(matrix) <= _ABOVE_CHANCE


def _explain(role: str, matrix: _Matrix, target: float, comparison: Comparison) -> list[str]:
    """Say if the version always gives one answer, or if a relabelling would get `target` sources right."""
    if np.count_nonzero(answered := matrix.sum(0)) == 1:
        said = "none of the labels" if answered[-1] else repr(comparison.labels[int(answered.argmax())])
        return [f"The {role} answers {said} for every source."]
    from scipy.optimize import linear_sum_assignment

    truths, answers = linear_sum_assignment(matrix[:-1, :-1], maximize=True)
    best = matrix[truths, answers].sum()
    if best <= matrix.trace() or best < target or not _beats_chance(matrix[:, [*answers, -1]]):
        return []
    mapping = {
        comparison.labels[said]: comparison.labels[true]
        for true, said in zip(truths, answers, strict=True)
        if said != true
    }
    return [
        f"The {role}'s labels look permuted: read as {json.dumps(mapping, ensure_ascii=False, sort_keys=True)}, "
        f"its accuracy is {best / matrix.sum():.3f}. Correct them, or apply that to its label mapping: `labels:` in "
        "its model.yaml, or the flag for its labels."
    ]


def require_better_than_chance(role: str, paired: PairedAnswers, positions: Indices, comparison: Comparison) -> None:
    """Against a version that knows nothing, any candidate would pass."""
    matrix = _confusion(paired.old.classes, positions, comparison)
    if not _beats_chance(matrix):
        halfway = (matrix.trace() + matrix.sum()) / 2  # some relabelling always wins a little, by luck
        cause = _explain(role, matrix, halfway, comparison) or [
            "Check the model, the task, and the text and label columns."
        ]
        raise AlteronError(
            f"The {role} is no better than chance: it gets {matrix.trace()} of {matrix.sum()} sources right. {cause[0]}"
        )
    if _has_swapped_classes(matrix[:-1, :-1]) and (cause := _explain(role, matrix, 0, comparison)):
        raise AlteronError(cause[0])  # a class that it never gets right is one that no candidate can lose


def _has_swapped_classes(matrix: _Matrix) -> bool:
    """Whether some answers form a ring, in which each one plainly means the next."""
    meant = {
        said: int(column.argmax())
        for said, column in enumerate(matrix.T)
        if column.max() >= max(_FEWEST_SWAPPED, _SWAPPED_RATIO * column[said])
    }
    while dead_ends := [said for said, true in meant.items() if true not in meant]:
        for said in dead_ends:
            del meant[said]
    return bool(meant)


def explain_lost_accuracy(paired: PairedAnswers, positions: Indices, comparison: Comparison) -> list[str]:
    old, new = (_confusion(given, positions, comparison) for given in (paired.old.classes, paired.new.classes))
    lost = old.trace() - new.trace()
    return _explain("candidate", new, new.trace() + _RESTORED * lost if lost > 0 else inf, comparison)
