"""Harm that is too small to show in accuracy, and falls on one kind of text: those that hold a word, or a link."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import DropTest, run_tests
from alteron.compare.findings import Finding
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import as_fraction, binomial_tail
from alteron.compare.traits import NAMED, has_trait, words_in
from alteron.config.policy import WORD
from alteron.errors import listing
from alteron.task.inputs import Texts
from alteron.task.metrics import SUBGROUP

_FEWEST_LOST = 5
_MOST_SOURCES, _MOST_FOUND = 20_000, 3
_FEW_WORDS, _MANY_WORDS = 5, 400
# Far stricter than the other tests: a sound retrain's losses gather around some words too, so chance is not the bar.
_ALPHA = 1e-5


@dataclass(frozen=True)
class Subgroup:
    """The sources that have one trait, in the classes where the candidate loses any of them."""

    finding: Finding
    sentence: str
    lost: frozenset[str]
    """The ids of those that only the baseline gets right."""


def judge_subgroups(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> list[Subgroup]:
    """Return the few subgroups in which the candidate loses most of what the baseline got right, the surest first.

    A subgroup's losses are held against the rate of loss in its classes, with a correction for the number of traits.
    Traits that go together, such as 'new' and 'york', give one subgroup.
    """
    positions = sample.topped_up[sample.is_compared[sample.topped_up]][:_MOST_SOURCES]
    is_lost = paired.old.right & ~paired.new.right
    if is_lost[positions].sum() < _FEWEST_LOST:
        return []
    having = _by_trait(positions, comparison)
    n_traits = sum(len(members) >= _FEWEST_LOST for members in having.values())
    tested = []
    for trait, members in having.items():
        if is_lost[members].sum() >= _FEWEST_LOST:
            classes = comparison.gold[members][is_lost[members]]
            group, everyone = (each[np.isin(comparison.gold[each], classes)] for each in (np.array(members), positions))
            counts, usual = paired.count_right(group), paired.count_right(everyone)
            chance = binomial_tail(counts.newly_failing, counts.passing_old, usual.newly_failing / usual.passing_old)
            if chance * n_traits <= _ALPHA:
                tested.append((chance * n_traits, trait, group))
    found: list[Subgroup] = []
    for p_value, trait, group in sorted(tested, key=lambda each: each[:2]):
        subgroup = _subgroup(trait, group, p_value, paired, comparison)
        is_new = all(2 * len(subgroup.lost & other.lost) < len(subgroup.lost) for other in found)
        if subgroup.finding.flagged and is_new:
            found.append(subgroup)
    return sorted(found, key=lambda each: each.finding.status != "blocked")[:_MOST_FOUND]


def _by_trait(positions: Indices, comparison: Comparison) -> dict[str, list[int]]:
    having = defaultdict(list)
    for at in positions.tolist():
        for trait in _traits(comparison.sources[at].texts):
            having[trait].append(at)
    return having


def _traits(texts: Texts) -> Iterator[str]:
    yield from words_in(texts)
    yield from (trait for trait in NAMED if has_trait(trait, texts))
    length = sum(len(text.split()) for text in texts)
    if length < _FEW_WORDS:
        yield f"under {_FEW_WORDS} words"
    if length > _MANY_WORDS:
        yield f"over {_MANY_WORDS} words"


def _subgroup(trait: str, group: Indices, p_value: float, paired: PairedAnswers, comparison: Comparison) -> Subgroup:
    """Judge one subgroup. What the policy says of a word that the search found holds for the texts with that word."""
    guard, counts, name = comparison.policy.guards.subgroups, paired.count_right(group), WORD + trait.strip("'")
    test = DropTest(
        measure=SUBGROUP,
        subset=trait,
        counts=counts,
        threshold=as_fraction(guard.threshold) * counts.passing_old / counts.n,
        severity=comparison.policy.for_relation(name).severity or guard.severity,
        intended=comparison.intended_for_relation(name),
        p_value=p_value,
    )
    [finding] = run_tests([test], require_evidence=False)
    lost = group[paired.old.right[group] & ~paired.new.right[group]]
    kinds = instead = ""
    if comparison.task.gives_one_class:
        kinds = listing(_classes(comparison.gold[lost], comparison.labels), most=3) + " "
        instead = f" It mostly answers {_classes(paired.new.classes[lost], paired.labels)[0]} instead."
    sentence = (
        f"Of {counts.n:,} {kinds}examples with {trait}, the old version gets {counts.passing_old:,} right and the new "
        f"one {counts.passing_new:,}.{instead}"
    )
    return Subgroup(finding, sentence, frozenset(comparison.sources[at].input_id for at in lost.tolist()))


def _classes(numbers: Indices, labels: Sequence[str]) -> list[str]:
    """Return the labels of these class numbers, the commonest first."""
    return [labels[at] for at, _ in Counter(numbers.tolist()).most_common()]
