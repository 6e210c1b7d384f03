"""Judging relations on their matched subsets, each on a sample that grows until it is settled."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

import numpy as np

from alteron.compare.comparison import UNLABELLED, Comparison
from alteron.compare.evidence import Question, answer, family_size
from alteron.compare.findings import RelationFinding, Stop, rate
from alteron.compare.matching import PairedAnswers, RelationOutcomes
from alteron.compare.statistics import exact
from alteron.config.policy import MIN_MATCHED

# Two versions that rarely agree would otherwise search the whole corpus for matched sources.
SOURCES_PER_MATCH = 5


@dataclass(frozen=True)
class RelationSample:
    """How many of a relation's sources count, and why no more."""

    size: int
    stopped: Stop


def cut_relations(paired: PairedAnswers, comparison: Comparison, first_look_only: bool) -> dict[str, RelationSample]:
    """Where each sample ends. A size beyond what `paired` holds is a request: run those, and ask again.

    The final sizes depend on the sources up to them alone, so a longer snapshot gives the same verdict.
    """
    looks = comparison.looks if comparison.policy.require_evidence else ()
    limits = {mr_id: _limit(mr_id, comparison) for mr_id in comparison.relations}
    if looks and first_look_only:
        limits = {mr_id: min(limit, looks[0]) for mr_id, limit in limits.items()}
    cuts = {mr_id: RelationSample(limit, "fixed-sample") for mr_id, limit in limits.items()}
    unsettled = list(limits)
    for look in looks:
        sizes = {mr_id: _reach(paired.relations[mr_id], look, limits[mr_id], looks[0]) for mr_id in unsettled}
        cuts |= {mr_id: RelationSample(size, "with-blocking") for mr_id, size in sizes.items()}
        if any(size > len(paired.relations[mr_id]) for mr_id, size in sizes.items()):
            break
        questions = ask_relations(paired, cuts, comparison)
        for mr_id, size in sizes.items():
            question, available = questions[mr_id], comparison.relations[mr_id].n_sources
            if size == available:
                cuts[mr_id] = RelationSample(size, "end-of-data")
            elif look == looks[-1] or size == limits[mr_id]:
                cuts[mr_id] = RelationSample(size, "cap")
            elif not question.applicable or question.settled(family_size(question, list(questions.values()))):
                cuts[mr_id] = RelationSample(size, "settled")
        unsettled = [mr_id for mr_id in unsettled if cuts[mr_id].stopped == "with-blocking"]
        if not any(questions[mr_id].blocking for mr_id in unsettled):
            break
    return cuts


def _limit(mr_id: str, comparison: Comparison) -> int:
    policy = comparison.policy
    most = policy.sample_size
    if most is None and comparison.looks:
        most = comparison.looks[-1] * SOURCES_PER_MATCH if policy.require_evidence else comparison.looks[0]
    available = comparison.relations[mr_id].n_sources
    return min(available, most or available)


def _reach(outcomes: RelationOutcomes, look: int, limit: int, first_look: int) -> int:
    """How many sources it takes to find `look` matched ones, or an estimate if those at hand are too few."""
    held = outcomes[:limit]
    if len(held) >= first_look and not held.applicable[:first_look].any():
        return first_look  # neither version sees this change
    matched = np.flatnonzero(held.matched)
    if len(matched) >= look:
        return int(matched[look - 1]) + 1
    missing = look - len(matched)
    # A few to spare, since each further round has its own cost.
    return min(limit, len(held) + (ceil(missing * (len(held) + 1) / (len(matched) + 1)) + 4 if len(held) else look))


def ask_relations(
    paired: PairedAnswers, cuts: Mapping[str, RelationSample], comparison: Comparison
) -> dict[str, Question]:
    policy, questions = comparison.policy, {}
    looks = comparison.looks[:-1] if policy.require_evidence else ()
    for mr_id, cut in cuts.items():
        sample = paired.relations[mr_id][: cut.size]
        questions[mr_id] = Question(
            measure=mr_id,
            counts=sample.counts,
            threshold=exact(policy.regression_threshold),
            severity=comparison.severity(mr_id),
            intended=comparison.intended_for_relation(mr_id),
            looks=1 + sum(look < _limit(mr_id, comparison) for look in looks),
            minimum=MIN_MATCHED if policy.require_evidence else 1,
            applicable=not len(sample) or bool(sample.applicable.any()),
        )
    return questions


def judge_relations(
    paired: PairedAnswers, cuts: Mapping[str, RelationSample], comparison: Comparison
) -> list[RelationFinding]:
    rows = []
    for finding in answer(list(ask_relations(paired, cuts, comparison).values()), comparison.policy.require_evidence):
        cut = cuts[finding.measure]
        sample = paired.relations[finding.measure][: cut.size]
        right_old, right_new = (int(version.right[sample.positions].sum()) for version in (paired.old, paired.new))
        labelled = int((comparison.gold[sample.positions] != UNLABELLED).sum())
        rows.append(
            RelationFinding(
                **vars(finding),
                n_total=cut.size,
                n_not_applicable=int((~sample.applicable).sum()),
                source_accuracy_old=rate(right_old, labelled),
                source_accuracy_new=rate(right_new, labelled),
                source_accuracy_delta=rate(right_new - right_old, labelled),
                stopped=cut.stopped,
            )
        )
    return rows
