"""Sentences and table cells on the classes, the traffic, the scores and the time that each version takes."""

from collections.abc import Iterator, Sequence
from math import sqrt

from alteron.compare.figures import SURE, ClassFigures, macro_f1
from alteron.compare.findings import Verdict
from alteron.errors import count, listing
from alteron.report.wording.plain import moved
from alteron.task.metrics import MACRO_F1

CLASS_COLUMNS = ("Class", "Examples", "Precision", "Recall", "F1")

_MOST = 3


def most_moved_first(classes: Sequence[ClassFigures]) -> list[ClassFigures]:
    """Return the classes with the new ones first, and then from the surest fall in F1 to the surest rise."""
    return sorted(classes, key=lambda row: (not row.is_new, row.f1_change * sqrt(row.n), -row.n))


def class_cells(row: ClassFigures) -> list[str]:
    """Return a class's cells under CLASS_COLUMNS. A new class has no old figures."""

    def both(old: float | None, new: float | None) -> str:
        before, after = ("-" if value is None else f"{value:.3f}" for value in (old, new))
        return after if row.is_new else f"{before} to {after}"

    figures = (row.precision_old, row.precision_new), (row.recall_old, row.recall_new), (row.f1_old, row.f1_new)
    return [row.name + (" (new)" if row.is_new else ""), f"{row.n:,}", *(both(*each) for each in figures)]


def describe_figures(verdict: Verdict) -> Iterator[str]:
    """Yield a sentence each on macro F1, the confusions that grew, the traffic's mix and labels, and the scores."""
    if (means := macro_f1(verdict.classes)) and all(row.measure != MACRO_F1 for row in verdict.guards):
        yield f"Macro F1 {moved(*means, '.3f')}."
    if verdict.confusions:
        grown = (f"{each.label} as {each.answer} ({each.n_old:,} to {each.n_new:,})" for each in verdict.confusions)
        yield f"Confusions that grew: {', '.join(list(grown)[:_MOST])}."
    if traffic := verdict.traffic:
        mix = (
            f"{each.label} {each.n_old / traffic.n:.1%} to {each.n_new / traffic.n:.1%}"
            for each in traffic.mix
            if each.above is None
        )
        if traffic.mix:
            yield f"The mix of answers on the traffic: {listing(mix, _MOST)}."
        if verdict.to_label:
            yield f"Worth a label: {count(len(verdict.to_label), 'text')} on which they differ. See to_label.csv."
        if traffic.n_unused:
            yield (
                f"{count(traffic.n_unused, 'label')} from to_label.csv went unused. Only a random sample of these two "
                "versions' disagreements can count, so fill in this run's file from the top, and skip few rows."
            )
    if scores := verdict.scores:
        if shifted := [f"{each.label} {each.n_old:,} to {each.n_new:,}" for each in scores.shifted]:
            yield f"Answers with a score above {SURE}: {listing(shifted, _MOST)}."
        sentence = f"Mean confidence {moved(scores.mean_old, scores.mean_new, '.3f')}"
        old, new = scores.calibration_error_old, scores.calibration_error_new
        yield (
            f"{sentence}."
            if old is None or new is None
            else f"{sentence}, and calibration error {moved(old, new, '.3f')}."
        )


def describe_time(old: float, new: float) -> str:
    """Return the sentence that sets the versions' seconds an input side by side."""
    return f"Time an input, in this run: {1000 * old:.3g} ms for the old version, and {1000 * new:.3g} ms for the new."
