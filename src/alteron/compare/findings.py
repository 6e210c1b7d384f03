"""What a comparison found. This module imports no numerical library, because `gate` reads it on every run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from alteron.compare.figures import ClassFigures, Confusion, Disagreement, ScoreShift, Traffic
from alteron.config.schema import Severity
from alteron.errors import INVALID_EVIDENCE
from alteron.task.metrics import ACCURACY, HEADLINES, MISSING_CLASS, NEGATIVE_FLIPS, OF_EACH_CLASS, SUBGROUP

Status = Literal[
    "passed",
    "blocked",
    "warning",
    "fairness-alert",
    "intended",
    "undecided",
    "no-verdict",
    "insufficient",
    "not-applicable",
]
Stop = Literal["settled", "unmoved", "cap", "end-of-data", "with-blocking", "fixed-sample"]
"""Why a relation's sample grew no further."""
Against = Literal["baseline", "reference"]
Decision = Literal["passed", "blocked", "inconclusive"]

EXIT_CODES: dict[Decision, int] = {"passed": 0, "blocked": 1, "inconclusive": INVALID_EVIDENCE}
UNJUDGED: tuple[Status, ...] = ("insufficient", "not-applicable")
_LIKE_NOISE, _REAL = 0.3, 0.05  # corrected p-values
_NOTICEABLE = 0.05


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One rate under both versions, with the status that its change was given.

    The rate is a relation's pass rate or a guard's, on the whole sample or on a subset. A figure is None where there is
    nothing to compute it from.
    """

    measure: str
    """A guard, or a relation's id."""
    subset: str
    """The class, slice or group that it is limited to. Empty for the whole sample."""
    n: int
    rate_old: float | None
    rate_new: float | None
    delta: float | None
    threshold: float
    """How far the rate may fall, allowing for any intended change."""
    flagged: bool
    """Whether the rate fell by more than the usual threshold, whatever the evidence or an intended change."""
    severity: Severity
    status: Status
    newly_failing: int
    newly_passing: int
    delta_low: float | None
    delta_high: float | None
    p_value: float | None
    detectable_drop: float | None
    intended_reason: str
    more_examples: int | None = None
    """About how many more rows of data would decide it, if the rates stayed as they are."""

    @property
    def name(self) -> str:
        """The measure, with any subset after it in brackets: "class-recall [spam]"."""
        return f"{self.measure} [{self.subset}]" if self.subset else self.measure

    @property
    def can_block(self) -> bool:
        """Whether a fall beyond the threshold blocks: it is hard-fail, or has collapsed."""
        return self.severity == "hard-fail" or self.status == "blocked"

    @property
    def listed_under(self) -> str:
        """The measure under which its changes are listed: its own, but accuracy for the guards that are part of it."""
        is_part = self.measure in (*HEADLINES, *OF_EACH_CLASS, MISSING_CLASS, SUBGROUP, NEGATIVE_FLIPS)
        return ACCURACY if is_part else self.measure

    @property
    def is_open(self) -> bool:
        """Whether it can block, and the evidence has not decided it.

        A class, a probe or a relation with too few sources can seldom pass, so it must also have fallen.
        """
        if self.severity != "hard-fail" or self.status not in ("undecided", "no-verdict", "insufficient"):
            return False
        can_pass = self.status == "undecided" and not (self.is_of_class or isinstance(self, ProbeFinding))
        return self.status == "no-verdict" or self.stands_out or can_pass

    @property
    def is_unmoved(self) -> bool:
        """Whether it is a relation that only warns, and was left undecided because it showed no fall."""
        return self.status == "undecided" and isinstance(self, RelationFinding) and self.stopped == "unmoved"

    @property
    def shown_status(self) -> str:
        """What reports call its status: "unmoved" if it is that."""
        return "unmoved" if self.is_unmoved else self.status

    @property
    def stands_out(self) -> bool:
        """Whether it fell past its threshold. For a class, what counts is a fall that noise does not explain."""
        if not self.is_of_class or self.status not in ("passed", "undecided"):
            return self.flagged
        p_value = 1 if self.p_value is None else self.p_value
        return p_value <= _LIKE_NOISE if self.flagged else p_value <= _REAL and -(self.delta or 0) >= _NOTICEABLE

    @property
    def is_of_class(self) -> bool:
        """Whether it is the recall or the precision of one class."""
        return self.measure in OF_EACH_CLASS


@dataclass(frozen=True, kw_only=True)
class RelationFinding(Finding):
    """A relation's finding on its matched subset, with figures on the sample that the subset was taken from."""

    n_total: int
    n_not_applicable: int
    source_accuracy_old: float | None
    source_accuracy_new: float | None
    source_accuracy_delta: float | None
    stopped: Stop


@dataclass(frozen=True, kw_only=True)
class ProbeFinding(Finding):
    """How often each version stays right under one of the search's probes, on held-out sources that both get right."""

    action: str
    """What the probe does, as the start of a sentence."""
    turns_to: str
    """The answer that the candidate gives on nearly all that it loses, if there is one."""
    excuse: str
    """Why a fall that would have blocked only warns."""
    edit: str
    """The probe's edit as JSON, as a registry's `edit` takes it."""


@dataclass(frozen=True)
class ChangedSources:
    """The sources that a measure counted as newly failing or newly passing."""

    measure: str
    against: Against
    input_ids: frozenset[str]


@dataclass(frozen=True)
class Verdict:
    """All the findings of one comparison of a candidate with its baseline. `decision` sums them up."""

    relations: Sequence[RelationFinding]
    guards: Sequence[Finding] = ()
    slices: Sequence[Finding] = ()
    drift: Sequence[Finding] = ()
    """The relations and guards again, against the pinned reference."""
    fairness: Sequence[Finding] = ()
    """The fairness relations again, by group and by direction of the swap."""
    causes: Sequence[str] = ()
    """Sentences on what lies behind a guard's finding."""
    moved: Sequence[ChangedSources] = ()
    search: Sequence[ProbeFinding] = ()
    lost_in_subgroups: frozenset[str] = frozenset()
    """The ids of the sources that are newly wrong in the subgroups that were found."""
    classes: Sequence[ClassFigures] = ()
    confusions: Sequence[Confusion] = ()
    """Those that grew, the most first."""
    scores: ScoreShift | None = None
    traffic: Traffic | None = None
    to_label: Sequence[Disagreement] = ()

    @property
    def findings(self) -> list[Finding]:
        """Every finding that can affect the decision: all but those on fairness."""
        return [*self.guards, *self.relations, *self.slices, *self.drift, *self.search]

    @property
    def fairness_alerts(self) -> list[str]:
        """The ids of the relations that raised a fairness alert, as a whole or for some group, each once."""
        rows = [*self.relations, *self.fairness]
        return list(dict.fromkeys(row.measure for row in rows if row.status == "fairness-alert"))

    @property
    def decision(self) -> Decision:
        """The gate's outcome: blocked if any finding is, or else passed if a hard-fail relation was judged.

        It is inconclusive if a finding allows no verdict, or each hard-fail relation was insufficient or inapplicable.
        """
        if any(finding.status == "blocked" for finding in self.findings):
            return "blocked"
        if any(finding.status == "no-verdict" for finding in self.findings):
            return "inconclusive"
        judged = any(row.severity == "hard-fail" and row.status not in UNJUDGED for row in self.relations)
        return "passed" if judged else "inconclusive"


def rate(count: float, total: float) -> float | None:
    """Return `count / total` to six decimal places, or None if `total` is zero."""
    return round(float(count / total), 6) if total else None
