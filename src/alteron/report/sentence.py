"""The verdict and its reason, in words."""

from collections.abc import Sequence

from alteron.compare.relation import RelationReport, Status
from alteron.compare.verdict import Verdict
from alteron.errors import listing

_ASIDES: dict[Status, str] = {
    "fairness-alert": "Fairness alert",
    "warning": "Warning",
    "insufficient": "Too little evidence",
    "not-applicable": "Not applicable",
}


def describe(verdict: Verdict, baseline: str, candidate: str, threshold: float) -> str:
    match verdict.decision:
        case "blocked":
            drops = listing(_drop(row) for row in verdict.relations if row.release_blocked)
            reason = f"Blocked: {candidate} regressed against {baseline} on {drops}; the threshold is {threshold:g}."
        case "passed":
            reason = f"Passed: {candidate} keeps {baseline}'s behaviour on the blocking relations that were judged."
        case "inconclusive":
            reason = f"No verdict: no blocking relation could be judged. {_why_not(verdict.relations)}"
    asides = (
        f"{title}: {listing(names)}."
        for status, title in _ASIDES.items()
        if (names := [row.mr_id for row in verdict.relations if row.status == status])
    )
    return " ".join([reason, *asides])


def _drop(row: RelationReport) -> str:
    return f"{row.mr_id} (pass rate {row.pass_rate_old:.3f} to {row.pass_rate_new:.3f})"


def _why_not(relations: Sequence[RelationReport]) -> str:
    blocking = [row for row in relations if row.pipeline_severity == "hard-fail"]
    if not blocking:
        return "None is selected: add one to the corpus, or give one the severity hard-fail."
    if not any(row.n_total for row in blocking):
        return "None has any pairs: the corpus's rejection_log.csv says why."
    if all(row.n_total == row.n_not_applicable for row in blocking):
        return "Neither tokenizer can see their changes: select more relations."
    return "There are no matched examples, which both versions get right: check the labels and the models."
