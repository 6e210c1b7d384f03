"""Faults that show in a version's confusion matrix: no skill, one answer for everything, or permuted labels."""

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
    """Return the confusion matrix, with true classes for rows and answers for columns. The last is for any other."""
    matrix = np.zeros((len(comparison.labels) + 1,) * 2, dtype=np.int64)
    np.add.at(matrix, (comparison.gold[positions], np.minimum(given[positions], len(comparison.labels))), 1)
    return matrix


def _beats_chance(matrix: _Matrix) -> bool:
    """Tell whether the answers are significantly more accurate than the same answers in a shuffled order.

    With that for chance, unbalanced classes do not mislead.
    """
    if matrix.trace() * matrix.sum() <= matrix.sum(0) @ matrix.sum(1):
        return False
    if matrix.sum() < MIN_MATCHED:
        return True  # too few to test; every relation will be insufficient
    return kappa_p_value(matrix) <= _ABOVE_CHANCE


def _diagnose(role: str, matrix: _Matrix, target: float, comparison: Comparison) -> list[str]:
    """Return a sentence if the version always gives one answer, or a relabelling would get `target` sources right."""
    answered = matrix.sum(0)
    if np.count_nonzero(answered) == 1:
        answer = "none of the labels" if answered[-1] else repr(comparison.labels[int(answered.argmax())])
        return [f"The {role} answers {answer} for every source."]
    from scipy.optimize import linear_sum_assignment

    truths, answers = linear_sum_assignment(matrix[:-1, :-1], maximize=True)
    best = matrix[truths, answers].sum()
    if best <= matrix.trace() or best < target or not _beats_chance(matrix[:, [*answers, -1]]):
        return []
    mapping = {
        comparison.labels[answer]: comparison.labels[true]
        for true, answer in zip(truths, answers, strict=True)
        if answer != true
    }
    return [
        f"The {role}'s labels look permuted: read as {json.dumps(mapping, ensure_ascii=False, sort_keys=True)}, "
        f"its accuracy is {best / matrix.sum():.3f}. Correct them, or apply that to its label mapping: `labels:` in "
        "its model.yaml, or the flag for its labels."
    ]


def require_better_than_chance(role: str, paired: PairedAnswers, positions: Indices, comparison: Comparison) -> None:
    """Fail if the old version is no better than chance on these sources, or plainly has some of its labels swapped.

    Any candidate would pass against a version that knows nothing, and none can lose a class that was never right.
    """
    matrix = _confusion(paired.old.classes, positions, comparison)
    if not _beats_chance(matrix):
        halfway = (matrix.trace() + matrix.sum()) / 2  # some relabelling always wins a little, by luck
        causes = _diagnose(role, matrix, halfway, comparison)
        hint = causes[0] if causes else "Check the model, the task, and the text and label columns."
        raise AlteronError(
            f"The {role} is no better than chance: it gets {matrix.trace()} of {matrix.sum()} sources right. {hint}"
        )
    if _has_swapped_classes(matrix[:-1, :-1]) and (causes := _diagnose(role, matrix, 0, comparison)):
        raise AlteronError(causes[0])


def require_several_answers(role: str, paired: PairedAnswers, positions: Indices, comparison: Comparison) -> None:
    """Fail if the old version gives all these unlabelled sources one answer. To agree with that would show nothing."""
    if len(given := np.unique(paired.old.classes[positions])) == 1:
        answer = comparison.task.show(paired.labels[given[0]], "")
        raise AlteronError(
            f"The {role} answers {answer!r} for all {len(positions):,} sources, so there is nothing "
            "to compare with. Check the model and the text column, or add labelled examples."
        )


def _has_swapped_classes(matrix: _Matrix) -> bool:
    """Tell whether some answers form a ring, in which each one plainly means the next."""
    meant = {
        answer: int(column.argmax())
        for answer, column in enumerate(matrix.T)
        if column.max() >= max(_FEWEST_SWAPPED, _SWAPPED_RATIO * column[answer])
    }
    while dead_ends := [answer for answer, true in meant.items() if true not in meant]:
        for answer in dead_ends:
            del meant[answer]
    return bool(meant)


def explain_lost_accuracy(paired: PairedAnswers, positions: Indices, comparison: Comparison) -> list[str]:
    """Return a sentence on why the candidate lost accuracy, if it always gives one answer or its labels look permuted.

    The list is empty otherwise. A relabelling must win back three quarters of what was lost.
    """
    old, new = (_confusion(given, positions, comparison) for given in (paired.old.classes, paired.new.classes))
    lost = old.trace() - new.trace()
    target = new.trace() + _RESTORED * lost if lost > 0 else inf
    return _diagnose("candidate", new, target, comparison)
