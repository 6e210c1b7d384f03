"""The verdict and its reason, in words."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from alteron.compare.findings import Finding, RelationFinding, Status, Verdict
from alteron.config.policy import MIN_MATCHED
from alteron.errors import listing
from alteron.task.metrics import (
    FLOOR,
    MISSING_CLASS,
    MUST_PASS,
    NEGATIVE_FLIPS,
    NEW_CLASS,
    REPEATABILITY,
    STRAY_CLASS,
    UNKNOWN_CLASS,
)

_ASIDES: dict[Status, str] = {
    "no-verdict": "May be grossly worse",
    "fairness-alert": "Fairness alert",
    "warning": "Warning",
    "intended": "Intended",
    "undecided": "Undecided",
    "insufficient": "Too little evidence",
    "not-applicable": "Not applicable",
}
NOTABLE: tuple[Status, ...] = ("blocked", "warning", "fairness-alert")
"""The statuses of a finding that fell, with evidence and unintended."""
_MOST_MINOR = 4


def describe_verdict(
    verdict: Verdict,
    baseline: str,
    candidate: str,
    reference: str | None,
    gate_changes: Sequence[str] = (),
    doubts: Sequence[str] = (),
) -> str:
    """Return the verdict by the names of its measures: passed, blocked on what, or no verdict and why.

    It goes on to any changes to the gate, doubts about the evidence, and the findings that neither passed nor blocked.
    """
    sentences = [_decision(verdict, baseline, candidate, reference)]
    if gate_changes:
        sentences.append(f"The gate is not as it was accepted: {'; '.join(gate_changes)}.")
    return " ".join([*sentences, *doubts, *_asides(verdict, reference)])


def _decision(verdict: Verdict, baseline: str, candidate: str, reference: str | None) -> str:
    """Return the sentence that gives the decision and its ground."""
    if verdict.decision == "passed":
        return f"Passed: {candidate} shows no blocking regression against {baseline}."
    if unsettled := [row for row in verdict.findings if row.status == "no-verdict" and verdict.decision != "blocked"]:
        return f"No verdict: the evidence does not settle {listing(map(_with_figures, unsettled), most=8)}."
    if verdict.decision == "inconclusive":
        return f"No verdict: no blocking relation could be judged. {why_no_relation(verdict.relations)}"
    parts = []
    guards = [row for row in verdict.guards if not row.measure.startswith(FLOOR)]
    if drops := listing(_blocks([*guards, *verdict.search, *verdict.relations, *verdict.slices]), most=8):
        parts.append(f"regressed against {baseline} on {drops}")
    if floors := listing(_blocks([row for row in verdict.guards if row.measure.startswith(FLOOR)]), most=8):
        parts.append(f"falls short on {floors}")
    if drops := listing(_blocks(verdict.drift), most=8):
        parts.append(f"has drifted from the reference {reference} on {drops}")
    return f"Blocked: {candidate} {', and '.join(parts)}."


def _asides(verdict: Verdict, reference: str | None) -> Iterator[str]:
    """Yield a sentence for each status other than passed and blocked, which names the findings that have it."""
    names: defaultdict[Status, list[str]] = defaultdict(list)
    for row in *verdict.guards, *verdict.relations:
        alerted = row.name in verdict.fairness_alerts and row.status != "blocked"
        if (row.is_of_class and not row.stands_out) or (row.is_unmoved and not alerted):
            continue
        names["fairness-alert" if alerted else row.status].append(row.name)
    for row in verdict.search:
        if row.flagged:
            names[row.status].append(row.name)
    for row in verdict.slices:
        if row.severity == "hard-fail":
            names[row.status].append(row.name)
    for row in verdict.drift:
        if row.name not in names[row.status] and not row.is_unmoved and (row.stands_out or not row.is_of_class):
            names[row.status].append(f"{row.name} against {reference}")
    if verdict.decision != "blocked":
        del names["no-verdict"][:]  # the decision has named them
    minor = {row.name for row in verdict.relations if row.severity != "hard-fail"}
    for status, title in _ASIDES.items():
        if names[status]:
            fell = status in (*NOTABLE, "intended")
            yield f"{title}: {listing(names[status]) if fell else _briefly(names[status], minor)}."


def _briefly(names: Sequence[str], minor: Collection[str]) -> str:
    """List the names. If more than a few are of `minor` relations, those are only counted."""
    major = [name for name in names if name not in minor]
    if (rest := len(names) - len(major)) <= _MOST_MINOR:
        return listing(names)
    tail = f"{rest} minor relations"
    return f"{listing(major)}, and {tail}" if major else tail


def _blocks(findings: Sequence[Finding]) -> Iterator[str]:
    """Yield the name and the figures of each finding that blocked."""
    return (_with_figures(row) for row in findings if row.status == "blocked")


def _with_figures(row: Finding) -> str:
    if row.measure in (NEW_CLASS, MISSING_CLASS, UNKNOWN_CLASS, STRAY_CLASS):
        return row.name
    if row.measure in (MUST_PASS, NEGATIVE_FLIPS):
        figures = f"{row.newly_failing} of {row.n} newly wrong"
    elif row.measure == REPEATABILITY:
        figures = f"{row.newly_failing} of {row.n} answers changed"
    elif row.rate_new is not None and row.measure.startswith(FLOOR):
        figures = f"{row.rate_new:.3f}, under {row.threshold:g}"
    elif row.rate_old is not None and row.rate_new is not None:
        figures = f"{row.rate_old:.3f} to {row.rate_new:.3f}"
    elif row.delta is not None:
        figures = f"{row.delta:+.3f}"
    else:
        return row.name
    beyond = f", beyond the intended {row.threshold:g}" if row.intended_reason else ""
    return f"{row.name} ({figures}{beyond})"


def why_no_relation(relations: Sequence[RelationFinding]) -> str:
    """Return why no blocking relation could be judged, and what to do about it."""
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
