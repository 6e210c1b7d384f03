"""The team's absolute limits. They hold the candidate's figures as measured, with no allowance for noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import plain_finding
from alteron.compare.figures import ClassFigures
from alteron.compare.findings import Finding, Status, rate
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts
from alteron.config.policy import by_label
from alteron.task.metrics import FLOOR


def judge_floors(
    classes: Sequence[ClassFigures], paired: PairedAnswers, sample: GuardSample, comparison: Comparison
) -> Iterator[Finding]:
    """Yield a finding for each floor, with the floor as its threshold. New classes count like any other.

    A class that has operating points is held to its floors at the first.
    """
    floors, overall = comparison.policy.floors, paired.count_right(sample.prefix)
    if floors.accuracy is not None:
        rates = rate(overall.passing_old, overall.n), rate(overall.passing_new, overall.n)
        yield _finding("accuracy", "", overall.n, *rates, floors.accuracy)
    if floors.macro_f1 is not None:
        rows = [row for row in classes if row.n and row.above is None]
        old, new = sum(row.f1_old or 0 for row in rows), sum(row.f1_new or 0 for row in rows)
        yield _finding("macro-f1", "", overall.n, rate(old, len(rows)), rate(new, len(rows)), floors.macro_f1)
    for metric, limits in {"precision": floors.precision, "recall": floors.recall, "f1": floors.f1}.items():
        for label, floor in by_label(limits).items():
            rows = [row for row in classes if row.label == label and row.n]
            if row := next((row for row in rows if row.above is not None), rows[0] if rows else None):
                figures = getattr(row, f"{metric}_old"), getattr(row, f"{metric}_new")
                yield _finding(metric, row.name, row.n, *figures, floor)
            else:
                yield _finding(metric, label, 0, None, None, floor)


def _finding(metric: str, subset: str, n: int, old: float | None, new: float | None, floor: float) -> Finding:
    status: Status = "no-verdict" if new is None else "blocked" if new < floor else "passed"
    row = plain_finding(FLOOR + metric, subset, Counts(n, 0, 0, 0), "hard-fail", status)
    delta = None if old is None or new is None else round(new - old, 6)
    return replace(row, rate_old=old, rate_new=new, delta=delta, threshold=floor)
