"""Judging relations on their matched subsets, each on a sample that grows until it is settled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from alteron.compare.comparison import UNLABELLED, Comparison
from alteron.compare.evidence import DropTest, family_size, run_tests
from alteron.compare.findings import RelationFinding, Stop, rate
from alteron.compare.matching import PairedAnswers, RelationOutcomes
from alteron.compare.statistics import as_fraction
from alteron.config.policy import MIN_MATCHED, Policy

# Two versions that rarely agree would otherwise search the whole corpus for matched sources.
SOURCES_PER_MATCH = 5
_GROSS = 0.2
_FEW_THAT_WARN = 10  # relations: so few cost little, and each gets a whole first look
_SPARE_SOURCES = 4  # added to an estimate, since each further round has its own cost


@dataclass(frozen=True)
class RelationSample:
    """How many of a relation's first sources it is judged on, and why the sample grew no further."""

    size: int
    stopped: Stop


def choose_relation_samples(
    paired: PairedAnswers, comparison: Comparison, first_look_only: bool
) -> dict[str, RelationSample]:
    """Return each relation's sample, grown look by look until it is settled, capped or out of sources.

    Where many relations only warn, those are first screened on a few sources, and each stops once it shows no fall. All
    stop once no blocking relation is still growing. `first_look_only` caps each at as many sources as the first look.

    A size beyond what `paired` holds is a request: run those sources, and call again. The final sizes depend on the
    sources up to them alone, so a longer snapshot gives the same verdict.
    """
    looks = comparison.looks if comparison.policy.require_evidence else ()
    limits = {mr_id: _most_sources(mr_id, comparison) for mr_id in comparison.relations}
    if looks and first_look_only:
        limits = {mr_id: min(limit, looks[0]) for mr_id, limit in limits.items()}
    samples = {mr_id: RelationSample(limit, "fixed-sample") for mr_id, limit in limits.items()}
    growing, screened = list(limits), _to_screen(comparison) if looks else set()
    for look in sorted({MIN_MATCHED, *looks}) if screened else looks:
        is_screen = look < looks[0]
        wanted = {mr_id: look if mr_id in screened else max(look, looks[0]) for mr_id in growing}
        sizes = {
            mr_id: _sources_needed(paired.relations[mr_id], wanted[mr_id], limits[mr_id], looks[0]) for mr_id in growing
        }
        # A sample that finds no reason of its own to stop will end when the blocking relations' samples do.
        samples |= {mr_id: RelationSample(size, "with-blocking") for mr_id, size in sizes.items()}
        if any(size > len(paired.relations[mr_id]) for mr_id, size in sizes.items()):
            break  # the models must run more sources first
        tests = relation_tests(paired, samples, comparison)
        for mr_id, size in sizes.items():
            test = tests[mr_id]
            if size == comparison.relations[mr_id].n_sources:
                samples[mr_id] = RelationSample(size, "end-of-data")
            elif look == looks[-1] or size == limits[mr_id]:
                samples[mr_id] = RelationSample(size, "cap")
            elif not test.applicable or (not is_screen and test.is_settled(family_size(test, list(tests.values())))):
                samples[mr_id] = RelationSample(size, "settled")
            elif mr_id in screened and _is_unmoved(test, paired.relations[mr_id][:size], comparison):
                samples[mr_id] = RelationSample(size, "unmoved")
        growing = [mr_id for mr_id in growing if samples[mr_id].stopped == "with-blocking"]
        if not is_screen and not any(tests[mr_id].blocking for mr_id in growing):
            break
    return samples


def _to_screen(comparison: Comparison) -> set[str]:
    """Return the relations that may stop before their first look: those that only warn, if there are many.

    A fairness relation is not among them, since each of its groups has only a share of the sample.
    """
    only_warn = {mr_id for mr_id in comparison.relations if comparison.severity(mr_id) == "soft-warning"}
    return only_warn if len(only_warn) > _FEW_THAT_WARN else set()


def _is_unmoved(test: DropTest, outcomes: RelationOutcomes, comparison: Comparison) -> bool:
    """Tell whether a relation fell by at most half its threshold, and its interval rules out a large fall.

    That must hold by its own rule, and also on labels alone, on which a collapse is judged.
    """
    large = min(comparison.policy.collapse_threshold, 4 * float(test.bound))
    both = test, replace(test, counts=outcomes.label_counts)
    return all(2 * each.fall <= each.bound and each.interval(1)[0] >= -large for each in both)


def sample_limit(policy: Policy) -> int | None:
    """Return the most sources of a relation that a policy can use, or None if it uses all."""
    if policy.sample_size or not (looks := policy.looks_taken):
        return policy.sample_size
    return looks[-1] * SOURCES_PER_MATCH if policy.require_evidence else looks[0]


def likely_limit(policy: Policy) -> int | None:
    """Return for how many sources of a relation to make pairs at first, or None for all.

    A sample that grows seldom passes its last look but one. A corpus of more sources than that allows every look, so
    its tests are as strict as the whole corpus's. A sample of fixed size needs all of its sources.
    """
    limit, early_looks = sample_limit(policy), policy.looks_taken[:-1]
    return min(limit, early_looks[-1]) if limit and early_looks and policy.require_evidence else limit


def _most_sources(mr_id: str, comparison: Comparison) -> int:
    """Return the size beyond which a relation's sample may not grow."""
    available = comparison.relations[mr_id].n_sources
    return min(available, sample_limit(comparison.policy) or available)


def _sources_needed(outcomes: RelationOutcomes, look: int, limit: int, first_look: int) -> int:
    """Return how many sources it takes to find `look` matched ones, or an estimate if too few have been run."""
    run = outcomes[:limit]
    if not len(run):
        return min(limit, look)
    if not run.applicable[:first_look].any():
        return min(limit, first_look)  # neither version sees this change, as far as it has been run
    matched = np.flatnonzero(run.matched)
    if len(matched) >= look:
        return int(matched[look - 1]) + 1
    further = ceil((look - len(matched)) * (len(run) + 1) / (len(matched) + 1))
    return min(limit, len(run) + further + _SPARE_SOURCES)


def relation_tests(
    paired: PairedAnswers, samples: Mapping[str, RelationSample], comparison: Comparison
) -> dict[str, DropTest]:
    """Return the test of each relation's pass rate, on the matched subset of its sample, by the relation's id."""
    policy, tests = comparison.policy, {}
    early_looks = comparison.looks[:-1] if policy.require_evidence else ()
    for mr_id, sample in samples.items():
        outcomes, info = paired.relations[mr_id][: sample.size], comparison.relations[mr_id]
        tests[mr_id] = DropTest(
            measure=mr_id,
            counts=outcomes.counts,
            threshold=as_fraction(policy.regression_threshold),
            severity=comparison.severity(mr_id),
            intended=comparison.intended_for_relation(mr_id),
            looks=1 + sum(look < _most_sources(mr_id, comparison) for look in early_looks),
            minimum=MIN_MATCHED if policy.require_evidence else 1,
            gross=_GROSS,
            rows=round(sample.size * (info.n_sources + info.n_skipped) / max(1, info.n_sources)),
            applicable=len(outcomes) == 0 or bool(outcomes.applicable.any()),
        )
    return tests


def judge_relations(
    paired: PairedAnswers, samples: Mapping[str, RelationSample], comparison: Comparison
) -> list[RelationFinding]:
    """Run each relation's test, and return its finding with both versions' accuracy on the sample's sources."""
    tests = relation_tests(paired, samples, comparison)
    findings = []
    for finding in run_tests(list(tests.values()), comparison.policy.require_evidence):
        sample = samples[finding.measure]
        outcomes = paired.relations[finding.measure][: sample.size]
        right = paired.count_right(outcomes.positions)
        labelled = int((comparison.gold[outcomes.positions] != UNLABELLED).sum())
        findings.append(
            RelationFinding(
                **vars(finding),
                n_total=sample.size,
                n_not_applicable=int((~outcomes.applicable).sum()),
                source_accuracy_old=rate(right.passing_old, labelled),
                source_accuracy_new=rate(right.passing_new, labelled),
                source_accuracy_delta=rate(-right.net_loss, labelled),
                stopped=sample.stopped,
            )
        )
    return findings
