"""Which sources a version gives a class: by its top answer, or by a score at which the team acts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.matching import PairedAnswers, SourceAnswers
from alteron.compare.statistics import Mask
from alteron.config.policy import by_label
from alteron.errors import AlteronError, unknown
from alteron.task.labels import label_name
from alteron.task.output import SCORE_PLACES


class Decision(NamedTuple):
    """Whether each version gives one class, for each of some sources."""

    label: str
    above: float | None
    """The operating point. None where the top answer decides."""
    old: Mask
    new: Mask


def decisions(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> Iterator[Decision]:
    """Yield each class's decision by the top answer, and after it those at the class's operating points."""
    points = by_label(comparison.policy.operating_points)
    given_old, given_new = paired.old.classes[positions], paired.new.classes[positions]
    for number, label in enumerate(paired.labels[:-1]):
        yield Decision(label, None, given_old == number, given_new == number)
        for above in points.get(label, ()):
            old, new = (_is_above(each, positions, label, above, paired) for each in (paired.old, paired.new))
            yield Decision(label, above, old, new)


def _is_above(answers: SourceAnswers, positions: Indices, label: str, above: float, paired: PairedAnswers) -> Mask:
    """Return where a class's score is above a point. A snapshot has the top answer's score, and that must tell."""
    given, scores = answers.classes[positions], answers.scores[positions]
    is_answered, is_binary = given != len(paired.labels) - 1, len(paired.labels) == 3
    if np.isnan(scores[is_answered]).any():
        role = "baseline" if answers is paired.old else "candidate"
        raise AlteronError(f"operating_points: the {role} gives no scores. Have it return them, or remove that key.")
    if above < 0.5 and not is_binary:
        raise AlteronError(
            f"operating_points: {label} at {above:g} cannot be judged among more than two classes, since only the top "
            "answer's score is kept. Use 0.5 or more, or write a loader that gives the decision itself."
        )
    otherwise = np.round(1 - scores, SCORE_PLACES) if is_binary else 0
    is_above: Mask = is_answered & (np.where(given == paired.labels.index(label), scores, otherwise) > above)
    return is_above


def require_known_labels(labels: Sequence[str], comparison: Comparison) -> None:
    """Fail if the policy names a class that is not among these."""
    for key, named in comparison.policy.named_labels.items():
        for label in named:
            if label_name(label) not in labels:
                raise AlteronError(f"{key}: {unknown('label', label, labels)}")
