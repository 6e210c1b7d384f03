"""The labelled sources on which the guards are judged, and which of their classes are new."""

from dataclasses import dataclass

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Mask
from alteron.config.policy import Floors

# Where a fifth of the answers change, 1,000 sources cannot both catch a five-point drop and spare a harmless update.
_LOOKS = (1000, 2000, 4000)
_PER_CLASS = 50
_BY_CHANCE = 0.01  # that a baseline which knows every class never gives one of them


@dataclass(frozen=True)
class GuardSample:
    """The labelled sources on which the guards are judged, by their positions in the corpus."""

    prefix: Indices
    """The first sources of the corpus: a random sample, for accuracy."""
    topped_up: Indices
    """The prefix with the first few of each class added, for the classes."""
    looks: int
    """At how many sizes the sample could have stopped."""
    new_classes: tuple[str, ...]
    """Those that the candidate is meant to know and the baseline does not."""
    is_compared: Mask
    """For each source of the corpus, whether its class is neither new nor meant to change. Accuracy is of those."""


def sample_sizes(total: int, comparison: Comparison) -> list[int]:
    """Return the rising numbers of sources, out of `total`, at which a sample of unedited ones may stop."""
    sample_size = comparison.policy.sample_size
    if comparison.looks:
        return sorted({min(size, total) for size in _LOOKS})
    if sample_size:
        return [min(max(_LOOKS[0], sample_size), total)]
    return [total]


def guard_sizes(comparison: Comparison) -> list[int]:
    """Return the sizes at which the guards' sample may stop. A floor has no test, so it takes the largest."""
    sizes = sample_sizes(len(comparison.labelled), comparison)
    return sizes if comparison.policy.floors == Floors() else sizes[-1:]


def top_up(prefix: Indices, comparison: Comparison) -> Indices:
    """Return these sources with the first few of each class added, in the corpus's order."""
    return np.unique(np.concatenate([prefix, *(members[:_PER_CLASS] for members in comparison.members.values())]))


def guard_sample(size: int, paired: PairedAnswers, comparison: Comparison) -> GuardSample:
    """Return the sample of the first `size` labelled sources. Its new classes hold only once it has been run."""
    prefix = comparison.labelled[:size]
    topped_up = top_up(prefix, comparison)
    new = tuple(
        label
        for label in paired.labels[:-1]
        if is_beyond_baseline(label, topped_up, paired, comparison) and _is_meant(label, topped_up, paired, comparison)
    )
    left_out = [at for label, at in comparison.classes.items() if label in new or comparison.intended_for_class(label)]
    is_compared = ~np.isin(comparison.gold, left_out)
    return GuardSample(prefix, topped_up, len(guard_sizes(comparison)), new, is_compared)


def is_beyond_baseline(label: str, positions: Indices, paired: PairedAnswers, comparison: Comparison) -> bool:
    """Tell whether the baseline lacks a class. One that lists no labels must never give it, and not by chance."""
    if paired.old.listed:
        return label not in paired.old.listed
    number = paired.labels.index(label)
    if number in paired.old.classes[positions]:
        return False
    is_member = comparison.gold[positions] == number
    others = paired.old.right[positions[~is_member]]
    misses = ((~others).sum() + 1) / (len(others) + 2)
    return label in comparison.declared or bool(misses ** is_member.sum() * len(comparison.labels) <= _BY_CHANCE)


def is_certainly_new(label: str, paired: PairedAnswers, comparison: Comparison) -> bool:
    """Tell whether a class that the baseline lacks is declared, or is one that the candidate's list has gained."""
    return label in comparison.declared or bool(paired.old.listed and label in paired.new.listed)


def _is_meant(label: str, positions: Indices, paired: PairedAnswers, comparison: Comparison) -> bool:
    return is_certainly_new(label, paired, comparison) or paired.labels.index(label) in paired.new.classes[positions]
