"""From two snapshots' tables to one verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from alteron.compare.matching import outcomes
from alteron.compare.relation import RelationReport, judge_relation
from alteron.config.policy import Policy
from alteron.corpus.records import RelationInfo
from alteron.errors import INVALID_EVIDENCE, AlteronError
from alteron.snapshot.records import PairResult, Results

Decision = Literal["passed", "blocked", "inconclusive"]

EXIT_CODES: dict[Decision, int] = {"passed": 0, "blocked": 1, "inconclusive": INVALID_EVIDENCE}


@dataclass(frozen=True)
class Verdict:
    relations: Sequence[RelationReport]

    @property
    def decision(self) -> Decision:
        if any(row.release_blocked for row in self.relations):
            return "blocked"
        judged = any(row.pipeline_severity == "hard-fail" and row.n_matched for row in self.relations)
        return "passed" if judged else "inconclusive"


def sample_sizes(relations: Mapping[str, RelationInfo], policy: Policy) -> dict[str, int]:
    """How many sources of each relation the policy asks for."""
    return {mr_id: min(info.n_sources, policy.sample_size or info.n_sources) for mr_id, info in relations.items()}


def compare(old: Results, new: Results, relations: Mapping[str, RelationInfo], policy: Policy) -> Verdict:
    rows = []
    for mr_id, size in sample_sizes(relations, policy).items():
        info, settings = relations[mr_id], policy.for_relation(mr_id)
        before, after = _rows(old, "baseline", mr_id, size, policy), _rows(new, "candidate", mr_id, size, policy)
        sample = outcomes(before, after, info.expectation, settings.tolerance)[:size]
        rows.append(judge_relation(mr_id, sample, settings.severity or info.severity, policy.regression_threshold))
    return Verdict(rows)


def _rows(results: Results, role: str, mr_id: str, size: int, policy: Policy) -> Sequence[PairResult]:
    rows = results.pairs.get(mr_id, ())
    if (held := len({row.input_id for row in rows})) < size:
        raise AlteronError(
            f"The {role}'s snapshot is too short for the profile {policy.profile}: it holds {held} sources of "
            f"{mr_id}, not {size}. Take it again with this profile, or on the whole corpus."
        )
    return rows
