"""ci_summary.json: all that the gate needs to print the verdict and set the exit status."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Self

from pydantic import BaseModel, model_validator

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.figures import ClassFigures, Confusion, ScoreShift, Traffic
from alteron.compare.findings import EXIT_CODES, Decision, Finding, ProbeFinding, RelationFinding, Verdict
from alteron.errors import AlteronError
from alteron.models.provenance import Provenance
from alteron.storage.folders import Document


class PipelineEvidence(BaseModel):
    """The file hashes and models' provenance that a pipeline's verdict rests on, for `gate` to check on the disk."""

    hashes: dict[str, str] = {}
    """Of the snapshots, the ledger and the like, by their paths."""
    models: dict[str, Provenance] = {}
    """By role."""


class Opening(BaseModel):
    """A report's first screen, in words for the person who decides."""

    headline: str
    """Whether to ship."""
    grounds: Sequence[str] = ()
    """The changes that blocked, that leave no verdict, or that leave a pass in doubt."""
    asides: Sequence[str] = ()
    """What else changed."""
    has_doubts: bool = False
    """Whether it passed with something left open or unchecked."""


class Summary(Document):
    """The content of ci_summary.json: a run's verdict, exit status and reason, with its findings and signature.

    It is invalid if the verdict or the exit status does not follow from the findings.
    """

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
    opening: Opening | None = None
    reason: str
    causes: list[str]
    notes: list[str]
    require_evidence: bool
    valid_until: date | None
    """The last day of the first intended change to expire, of those in force."""
    reference_version: str | None
    corpus_sha256: str
    baseline_fingerprint: str
    candidate_fingerprint: str
    self_disagreement_old: dict[str, float]
    self_disagreement_new: dict[str, float]
    relations: list[RelationFinding]
    guards: list[Finding]
    slices: list[Finding]
    """Only those that fell with evidence; slices.csv has them all."""
    fairness: list[Finding]
    """Likewise, of the groups and directions in fairness.csv."""
    drift: list[Finding]
    search: Sequence[ProbeFinding] = ()
    """The probes that the search put to the test."""
    search_scope: str = ""
    """A sentence on how much it tried."""
    classes: Sequence[ClassFigures] = ()
    confusions: Sequence[Confusion] = ()
    scores: ScoreShift | None = None
    traffic: Traffic | None = None
    figures: Sequence[str] = ()
    """Sentences on those four."""
    examples: list[ChangedPair]
    """A few broken pairs of the findings that fell; changes.csv has them all."""
    signature: dict[str, str]
    gate_changes: Sequence[str] = ()
    """How the policy and the data differ from those under which the baseline was accepted."""
    evidence: PipelineEvidence | None = None

    @property
    def findings(self) -> list[Finding]:
        """Every finding that can affect the decision."""
        return [*self.guards, *self.relations, *self.slices, *self.drift, *self.search]

    @property
    def first_screen(self) -> Opening:
        """The opening or, for a stored report that has none, its reason and causes."""
        return self.opening or Opening(headline=self.reason, grounds=self.causes)

    @model_validator(mode="after")
    def _agrees_with_its_rows(self) -> Self:
        decision = Verdict(self.relations, self.guards, self.slices, self.drift, search=self.search).decision
        if (self.verdict, self.exit_code) != (decision, EXIT_CODES[decision]):
            raise ValueError("the verdict does not follow from its findings")
        return self

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Return the folder's summary. Fail if it is missing or damaged, or rests on an expired intended change."""
        summary = super().read(folder)
        if summary.valid_until and date.today() > summary.valid_until:
            raise AlteronError(
                f"{folder}: this verdict rests on an intended change that ended on {summary.valid_until}. {cls.remedy}"
            )
        return summary
