"""How the versions' scores differ. A team that acts on a score feels that, even where no label has changed."""

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.figures import SURE, ClassVolume, ScoreShift
from alteron.compare.guards.decisions import Decision
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers, SourceAnswers
from alteron.compare.statistics import binomial_tail
from alteron.config.policy import by_label

_BANDS = 10
_ALPHA = 0.01


def measure_scores(
    sample: GuardSample, unlabelled: Indices, paired: PairedAnswers, comparison: Comparison
) -> ScoreShift | None:
    """Return the shift in scores on these sources, and in calibration on the labelled ones. None without scores."""
    is_scored = ~np.isnan(paired.old.scores + paired.new.scores)
    labelled = sample.prefix[is_scored[sample.prefix] & sample.is_compared[sample.prefix]]
    positions = np.concatenate([labelled, unlabelled[is_scored[unlabelled]]])
    if not len(positions):
        return None
    old, new = (np.where(each.scores > SURE, each.classes, -1)[positions] for each in (paired.old, paired.new))
    judged = {*by_label(comparison.policy.operating_points), *sample.new_classes}
    sure = [Decision(label, SURE, old == at, new == at) for at, label in enumerate(paired.labels[:-1])]
    shifted = [volume(each) for each in sure if each.label not in judged and has_halved_or_doubled(each, len(sure))]
    return ScoreShift(
        mean_old=round(float(paired.old.scores[positions].mean()), 6),
        mean_new=round(float(paired.new.scores[positions].mean()), 6),
        calibration_error_old=_calibration_error(paired.old, labelled),
        calibration_error_new=_calibration_error(paired.new, labelled),
        shifted=sorted(shifted, key=lambda each: -abs(each.n_new - each.n_old)),
    )


def _calibration_error(answers: SourceAnswers, positions: Indices) -> float | None:
    if not len(positions):
        return None
    scores = answers.scores[positions]
    bands = np.minimum(scores * _BANDS, _BANDS - 1).astype(int)
    return round(float(np.abs(np.bincount(bands, scores - answers.right[positions])).sum()) / len(positions), 6)


def volume(decision: Decision) -> ClassVolume:
    """Count the sources for which each version makes a decision."""
    return ClassVolume(decision.label, decision.above, int(decision.old.sum()), int(decision.new.sum()))


def has_halved_or_doubled(decision: Decision, family: int) -> bool:
    """Tell whether one version makes a decision over twice as often as the other, by more than chance explains."""
    fewer, more = sorted((int(decision.old.sum()), int(decision.new.sum())))
    n_changed = int((decision.old != decision.new).sum())
    one_way = (n_changed + more - fewer) // 2
    return more > 2 * fewer and 2 * family * binomial_tail(one_way, n_changed, 0.5) <= _ALPHA
