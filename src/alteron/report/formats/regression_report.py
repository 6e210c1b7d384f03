"""regression_report.csv: the paper's columns, then the evidence."""

from dataclasses import dataclass

from alteron.compare.findings import RelationFinding, Status, Stop
from alteron.config.schema import Severity
from alteron.report.summary import Summary


@dataclass(frozen=True)
class ReportRow:
    """One relation's row in regression_report.csv. The fields are the columns, in order."""

    mr_id: str
    n_total: int
    source_accuracy_old: float | None
    source_accuracy_new: float | None
    source_accuracy_delta: float | None
    n_matched: int
    pass_rate_old: float | None
    pass_rate_new: float | None
    matched_pass_rate_delta: float | None
    behavioral_regression_flag: bool
    pipeline_severity: Severity
    release_blocked: bool
    status: Status
    newly_failing: int
    newly_passing: int
    delta_low: float | None
    delta_high: float | None
    p_value: float | None
    detectable_drop: float | None
    stopped: Stop
    n_not_applicable: int
    self_disagreement_old: float | None
    self_disagreement_new: float | None
    intended_reason: str


def report_row(finding: RelationFinding, summary: Summary) -> ReportRow:
    """Return a relation's finding under the CSV's column names, with both versions' noise from the summary."""
    return ReportRow(
        mr_id=finding.measure,
        n_matched=finding.n,
        pass_rate_old=finding.rate_old,
        pass_rate_new=finding.rate_new,
        matched_pass_rate_delta=finding.delta,
        behavioral_regression_flag=finding.flagged,
        pipeline_severity=finding.severity,
        release_blocked=finding.status == "blocked",
        self_disagreement_old=summary.self_disagreement_old.get(finding.measure),
        self_disagreement_new=summary.self_disagreement_new.get(finding.measure),
        **{name: value for name, value in vars(finding).items() if name in ReportRow.__annotations__},
    )
