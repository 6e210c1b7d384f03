"""The verdict and its reason, in words."""

from collections.abc import Collection, Iterator, Sequence

from alteron.compare.findings import Finding, RelationFinding, Status, Verdict
from alteron.config.policy import MIN_MATCHED
from alteron.errors import listing
from alteron.task.metrics import MUST_PASS, NEGATIVE_FLIPS

_ASIDES: dict[Status, str] = {
    "fairness-alert": "Fairness alert",
    "warning": "Warning",
    "intended": "Intended",
    "undecided": "Undecided",
    "insufficient": "Too little evidence",
    "not-applicable": "Not applicable",
}
NOTABLE: tuple[Status, ...] = ("blocked", "warning", "fairness-alert")
_MOST_MINOR = 4


def describe(
    verdict: Verdict,
    baseline: str,
    candidate: str,
    reference: str | None,
    turned_random: bool,
    gate_changes: Sequence[str] = (),
    doubts: Sequence[str] = (),
) -> str:
    own = [*verdict.guards, *verdict.relations]
    match verdict.decision:
        case "blocked":
            groups = {
                f"regressed against {baseline}": [*own, *verdict.slices],
                f"has drifted from the reference {reference}": verdict.drift,
            }
            parts = (f"{verb} on {drops}" for verb, rows in groups.items() if (drops := listing(_blocks(rows), most=8)))
            reason = f"Blocked: {candidate} {', and '.join(parts)}."
        case "passed":
            reason = f"Passed: {candidate} shows no blocking regression against {baseline}."
        case "inconclusive":
            reason = f"No verdict: no blocking relation could be judged. {_why_not(verdict.relations)}"
    named = [(row.name, row.status) for row in own]
    named = [
        (name, "fairness-alert" if name in verdict.fairness_alerts and status != "blocked" else status)
        for name, status in named
    ]
    named += [(row.name, row.status) for row in verdict.slices if row.severity == "hard-fail"]
    said = set(named)
    named += [(f"{r.name} against {reference}", r.status) for r in verdict.drift if (r.name, r.status) not in said]
    minor = {row.name for row in verdict.relations if row.severity != "hard-fail"}
    asides = (
        f"{title}: {listing(names) if status in (*NOTABLE, 'intended') else _briefly(names, minor)}."
        for status, title in _ASIDES.items()
        if (names := [name for name, found in named if found == status])
    )
    if gate_changes:
        reason += f" The gate is not as it was accepted: {'; '.join(gate_changes)}."
    if turned_random:
        reason += f" {candidate} answers differently from run to run, and {baseline} did not."
    return " ".join([reason, *doubts, *asides])


def _briefly(names: Sequence[str], minor: Collection[str]) -> str:
    """Whatever could have blocked is named. A long tail of relations that could not is counted."""
    major = [name for name in names if name not in minor]
    if (rest := len(names) - len(major)) <= _MOST_MINOR:
        return listing(names)
    return listing(major) + ", and " * bool(major) + f"{rest} relations that cannot block"


def _blocks(findings: Sequence[Finding]) -> Iterator[str]:
    for row in (row for row in findings if row.status == "blocked"):
        if row.measure in (MUST_PASS, NEGATIVE_FLIPS):
            figures = f"{row.newly_failing} of {row.n} newly wrong"
        else:
            figures = f"{row.rate_old:.3f} to {row.rate_new:.3f}"
        beyond = f", beyond the intended {row.threshold:g}" if row.intended_reason else ""
        yield f"{row.name} ({figures}{beyond})"


def _why_not(relations: Sequence[RelationFinding]) -> str:
    blocking = [row for row in relations if row.severity == "hard-fail"]
    if not blocking:
        return "None is selected: add one to the corpus, or give one the severity hard-fail."
    if not any(row.n_total for row in blocking):
        return "None has any pairs: the corpus's rejection_log.csv says why."
    if all(row.n_total == row.n_not_applicable for row in blocking):
        return "Neither tokenizer can see their changes: select more relations."
    if any(row.n for row in blocking):
        return f"Each needs {MIN_MATCHED} examples that both versions get right: add more, or raise any sample_size."
    return "There are no matched examples, which both versions get right: check the labels and the models."
