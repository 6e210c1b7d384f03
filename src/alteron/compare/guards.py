"""What the matched subset hides. It holds only sources that both versions get right, so lost accuracy is not in it."""

from dataclasses import dataclass

import numpy as np

from alteron.compare.evidence import Question, family_size
from alteron.compare.findings import ACCURACY, CLASS_RECALL, NEGATIVE_FLIPS
from alteron.compare.matching import NOT_RUN, Paired
from alteron.compare.statistics import Counts, Mask, binomial_tail, exact
from alteron.compare.terms import Indices, Terms

# Where a fifth of the answers change, 1,000 sources cannot both catch a five-point drop and spare a harmless update.
_LOOKS = (1000, 2000, 4000)
_PER_CLASS = 50


@dataclass(frozen=True)
class GuardSample:
    prefix: Indices
    """The first sources of the corpus: a random sample, for accuracy."""
    topped_up: Indices
    """The prefix with the first few of each class added, for recall."""
    looks: int


def cut_guards(paired: Paired, terms: Terms) -> GuardSample:
    """The sources that the guards need. If `paired` lacks some, that is a request: run those, and ask again."""
    total, policy = len(terms.sources), terms.policy
    wanted = _LOOKS if policy.looks else (max(_LOOKS[0], policy.sample_size),) if policy.sample_size else (total,)
    sizes = sorted({min(size, total) for size in wanted})
    firsts = [np.flatnonzero(terms.gold == at)[:_PER_CLASS] for at in range(len(terms.labels))]
    for size in sizes:
        prefix = np.arange(size)
        sample = GuardSample(prefix, np.unique(np.concatenate([prefix, *firsts])), len(sizes))
        if not has_run(paired, sample.topped_up):
            break
        accuracy, *others = ask_guards(paired, sample, terms)
        settled = not accuracy.blocking or accuracy.settled(family_size(accuracy, [accuracy, *others]))
        if settled and terms.stops_early:
            break
    return sample


def has_run(paired: Paired, positions: Indices) -> bool:
    return bool((np.minimum(paired.old[positions], paired.new[positions]) != NOT_RUN).all())


def count_right(paired: Paired, positions: Indices, terms: Terms) -> Counts:
    gold = terms.gold[positions]
    return Counts.of(paired.old[positions] == gold, paired.new[positions] == gold)


def expected_to_move(terms: Terms) -> Mask:
    """The sources of classes with an intended change. Their own bound judges them, and accuracy leaves them out."""
    return np.isin(terms.gold, [at for label, at in terms.classes.items() if terms.intended_for_class(label)])


def ask_guards(paired: Paired, sample: GuardSample, terms: Terms) -> list[Question]:
    """Accuracy first, then negative flips, then each class's recall."""
    guards = terms.policy.guards
    moving = [label for label in terms.labels if terms.intended_for_class(label)]
    subset = f"without {', '.join(moving)}" if moving else ""
    overall = count_right(paired, sample.prefix[~expected_to_move(terms)[sample.prefix]], terms)
    questions = [
        Question(
            measure=ACCURACY,
            subset=subset,
            counts=overall,
            threshold=exact(guards.accuracy.threshold),
            severity=guards.accuracy.severity,
            looks=sample.looks,
        ),
        # The rate is the share of sources that have not flipped: all at first, and no gain offsets a flip.
        Question(
            measure=NEGATIVE_FLIPS,
            subset=subset,
            counts=Counts(overall.n, overall.n, overall.newly_failing, 0),
            threshold=exact(guards.negative_flips.threshold),
            severity=guards.negative_flips.severity,
            p_value=binomial_tail(overall.newly_failing, overall.n, guards.negative_flips.threshold),
        ),
    ]
    for label, at in terms.classes.items():
        counts = count_right(paired, sample.topped_up[terms.gold[sample.topped_up] == at], terms)
        if counts.n:
            intended = terms.intended_for_class(label)
            collapse = exact(guards.class_recall.threshold) * counts.passing_old / counts.n
            questions.append(
                Question(
                    measure=CLASS_RECALL,
                    subset=label,
                    counts=counts,
                    # Accuracy no longer watches an intended class, so its threshold decides if the class has moved.
                    threshold=exact(guards.accuracy.threshold) if intended else collapse,
                    severity=guards.class_recall.severity,
                    intended=intended,
                    applicable=counts.passing_old > 0,
                )
            )
    return questions
