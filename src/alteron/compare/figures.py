"""Figures that describe two versions, and judge nothing. Like `findings.py`, this imports no numerical library."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from alteron.sources.source import Source

SURE = 0.9
"""The score above which an answer is counted as sure."""


@dataclass(frozen=True, kw_only=True)
class ClassFigures:
    """One class under both versions, on the labelled sources: a row of classes.csv. A figure is None if undefined."""

    label: str
    above: float | None
    """The score at which it is decided. None where the top answer decides."""
    is_new: bool
    n: int
    right_old: int
    right_new: int
    wrongly_given_old: int
    """How many sources of other classes got this one."""
    wrongly_given_new: int
    precision_old: float | None
    precision_new: float | None
    recall_old: float | None
    recall_new: float | None
    f1_old: float | None
    f1_new: float | None

    @property
    def name(self) -> str:
        """The label, with any operating point: "spam > 0.9". The class's findings have it as their subset."""
        return class_name(self.label, self.above)

    @property
    def f1_change(self) -> float:
        """By how much F1 rose."""
        return (self.f1_new or 0) - (self.f1_old or 0)


def class_name(label: str, above: float | None) -> str:
    """Return a class's name in findings: its label, and any score at which it is decided."""
    return label if above is None else f"{label} > {above:g}"


def macro_f1(classes: Sequence[ClassFigures]) -> tuple[float, float] | None:
    """Return each version's mean F1 over the classes that have examples and are not new, or None if there are none."""
    rows = [row for row in classes if row.n and row.above is None and not row.is_new]
    if not rows:
        return None
    return round(fmean(row.f1_old or 0 for row in rows), 6), round(fmean(row.f1_new or 0 for row in rows), 6)


@dataclass(frozen=True)
class Confusion:
    """How many sources of one class each version gives one wrong answer."""

    label: str
    answer: str
    n_old: int
    n_new: int


@dataclass(frozen=True)
class ClassVolume:
    """For how many sources each version gives one class, at all or above some score."""

    label: str
    above: float | None
    n_old: int
    n_new: int


@dataclass(frozen=True, kw_only=True)
class ScoreShift:
    """How the confidence in the answers moved."""

    mean_old: float
    mean_new: float
    calibration_error_old: float | None
    """The mean gap between confidence and accuracy, over ten bands of confidence. None without labels."""
    calibration_error_new: float | None
    shifted: Sequence[ClassVolume]
    """The classes without an operating point whose sure answers have halved or doubled."""


@dataclass(frozen=True)
class Disagreement:
    """An unlabelled source that is worth labelling, with the two answers in an order that does not tell whose."""

    source: Source
    answers: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Traffic:
    """How the versions differ on the unlabelled sources that were run."""

    n: int
    n_differing: int
    mix: Sequence[ClassVolume]
    """Each class that either gives, the largest change first."""
    n_labelled: int = 0
    """How many labels from to_label.csv were used."""
    n_unused: int = 0
    """And how many were not, being no part of a random sample of these versions' differences."""
