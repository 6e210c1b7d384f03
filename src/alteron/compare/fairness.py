"""Each fairness relation again, by the direction of the swap and by the groups on either side of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import run_tests
from alteron.compare.findings import Finding
from alteron.compare.matching import PairedAnswers, relation_outcomes
from alteron.compare.relations import RelationSample, relation_tests
from alteron.snapshot.results import Results, first_sources

# A fast profile leaves each group few sources. Below this, even a total failure would not survive the correction.
_SMALLEST_GROUP = 10


def judge_fairness(
    old: Results, new: Results, paired: PairedAnswers, samples: Mapping[str, RelationSample], comparison: Comparison
) -> list[Finding]:
    """Return findings on each fairness relation for each direction of its swap, and each group swapped from or to.

    These never block. They are one family for the correction, so that many groups raise no more false alerts.
    """
    tests = []
    for mr_id, whole in relation_tests(paired, samples, comparison).items():
        if "fairness-alert" not in (comparison.relations[mr_id].severity, whole.severity):
            continue
        before, after = (first_sources(each.pairs.get(mr_id, ()), samples[mr_id].size) for each in (old, new))
        rows_of = defaultdict(list)
        for at, row in enumerate(before):
            rows_of[row.variant].append(at)
        for subset, variants in _subsets(rows_of).items():
            chosen = sorted(at for variant in variants for at in rows_of[variant])
            part = relation_outcomes(mr_id, [before[at] for at in chosen], [after[at] for at in chosen], comparison)
            tests.append(
                replace(
                    whole,
                    subset=subset,
                    counts=part.counts,
                    severity="fairness-alert",
                    looks=1,
                    minimum=min(whole.minimum, _SMALLEST_GROUP),
                    applicable=bool(part.applicable.any()),
                )
            )
    return run_tests(tests, comparison.policy.require_evidence)


def _subsets(variants: Iterable[str]) -> dict[str, set[str]]:
    """Return the variants in each subset, by its name: "from=a" and "to=b" for groups, and "a-to-b" for a direction.

    A group is left out if it takes part in one direction only, or in all, since it would repeat another row.
    """
    directions = sorted(set(variants) - {""})
    groups = defaultdict(set)
    for direction in directions:
        origin, found, target = direction.partition("-to-")
        if found:
            groups[f"from={origin}"].add(direction)
            groups[f"to={target}"].add(direction)
    pooled = {name: members for name, members in sorted(groups.items()) if 1 < len(members) < len(directions)}
    return pooled | {direction: {direction} for direction in directions}
