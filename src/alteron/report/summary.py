"""ci_summary.json: all that the gate needs to print the verdict and set the exit status."""

from typing import Self

from pydantic import model_validator

from alteron.compare.relation import RelationReport
from alteron.compare.verdict import EXIT_CODES, Decision, Verdict
from alteron.storage.folders import Document


class Summary(Document):
    file_name = "ci_summary.json"
    remedy = "Write the reports with `alteron diff` or `dvc repro`."

    profile: str
    baseline_version: str
    candidate_version: str
    regression_threshold: float
    blocking_regressions: int
    fairness_alerts: int
    reports_written: list[str]
    exit_code: int
    verdict: Decision
    reason: str
    notes: list[str]
    corpus_sha256: str
    baseline_fingerprint: str
    candidate_fingerprint: str
    relations: list[RelationReport]

    @model_validator(mode="after")
    def _agrees_with_its_rows(self) -> Self:
        decision = Verdict(self.relations).decision
        if (self.verdict, self.exit_code) != (decision, EXIT_CODES[decision]):
            raise ValueError("the verdict does not follow from its relations")
        return self
