"""One finding as a sentence for a reader who knows none of Alteron's terms."""

from collections.abc import Mapping
from dataclasses import dataclass

from alteron.compare.figures import ClassFigures
from alteron.compare.findings import Finding, ProbeFinding, Verdict
from alteron.errors import count
from alteron.relations.expectations import Expectation
from alteron.report.wording.search import describe_probe
from alteron.task import metrics

_FAILURES: dict[Expectation, str] = {
    "same-label": "changes the answer",
    "not-weaker": "changes or weakens the answer",
    "not-stronger": "reverses or strengthens the answer",
    "label-flips": "fails to change the answer",
    "entailment-reversed": "fails to reverse the answer",
}


@dataclass(frozen=True)
class RelationWords:
    """What a sentence needs to know of a relation."""

    action: str
    """What it does, as in "Adding a link"."""
    expectation: Expectation


def describe_finding(row: Finding, verdict: Verdict, relations: Mapping[str, RelationWords]) -> str:
    """Return what a finding shows, in counts, with what is left open. Empty for one that is described apart."""
    if isinstance(row, ProbeFinding):
        return describe_probe(row)
    if row.measure in relations:
        return _of_relation(row, relations[row.measure]) + _standing(row)
    figures = next((each for each in verdict.classes if each.name == row.subset), None)
    is_drift = any(row is each for each in verdict.drift)
    match row.measure:
        case metrics.ACCURACY:
            return _of_accuracy(row) + _standing(row)
        case metrics.F1 | metrics.MACRO_F1 | metrics.MEAN_ERROR | metrics.RANK_CORRELATION:
            return _of_metric(row) + _standing(row)
        case metrics.MEAN_SCORE | metrics.SCORE_SPREAD:
            what = row.measure.removeprefix("score:")
            return f"The {what} of the scores {moved(row.rate_old or 0, row.rate_new or 0, '.3g')}."
        case metrics.CLASS_RECALL:
            return _of_recall(row, None if is_drift else verdict) + _standing(row)
        case metrics.CLASS_PRECISION:
            return _of_precision(row, None if is_drift else figures) + _standing(row)
        case measure if measure in metrics.TRAFFIC_HEADLINES:
            return _of_traffic(row, verdict.traffic.n_labelled if verdict.traffic else 0)
        case metrics.TRAFFIC_RECALL | metrics.TRAFFIC_PRECISION:
            return _of_class_on_traffic(row) + _standing(row, "more label")
        case metrics.NEW_CLASS:
            return _of_new_class(row, figures)
    return _of_floor(row) if row.measure.startswith(metrics.FLOOR) else _without_test(row)


def _passing(row: Finding) -> tuple[int, int]:
    return round(row.n * (row.rate_old or 0)), round(row.n * (row.rate_new or 0))


def _since(now: float, before: float, form: str = ",") -> str:
    """Return how a figure compares with the one before: "up from 15", "down from 2%" or "as before"."""
    return "as before" if now == before else f"{'up' if now > before else 'down'} from {before:{form}}"


def moved(old: float, new: float, form: str = ".1%") -> str:
    """Return how a figure moved: "fell from 98.3% to 96.8%", "rose from ..." or "stayed at ..."."""
    if format(old, form) == format(new, form):
        return f"stayed at {new:{form}}"
    return f"{'rose' if new > old else 'fell'} from {old:{form}} to {new:{form}}"


def _standing(row: Finding, unit: str = "more example") -> str:
    """Return what to add if a finding is intended, only warns, or is left open."""
    if row.intended_reason and row.flagged:
        is_within = -(row.delta or 0) <= row.threshold
        return " That is intended." if is_within else f" That is beyond the {100 * row.threshold:g} points intended."
    if row.status in ("warning", "fairness-alert"):
        return " That only warns."
    if not (row.is_open or row.more_examples):
        return ""
    more = f"About {count(row.more_examples, unit)}" if row.more_examples else f"{unit.capitalize()}s"
    if row.flagged:
        return f" {more} would show whether that is real."
    worst = -(row.delta_low or 0)
    amount = f"{worst:.3f}" if row.measure == metrics.MEAN_ERROR else f"{100 * worst:.1f} points"
    return f" It could still be up to {amount} worse. {more} would settle that."


def _of_relation(row: Finding, words: RelationWords) -> str:
    old, new = (row.n - passing for passing in _passing(row))
    return (
        f"{words.action} {_FAILURES[words.expectation]} for {new:,} of {count(row.n, 'example')} ({new / row.n:.0%}), "
        f"{_since(new, old)}."
    )


def _left_out(row: Finding) -> str:
    return f" ({row.subset})" if row.subset.startswith("without ") else ""


def _of_accuracy(row: Finding) -> str:
    if not row.n:
        return "Accuracy was not checked: every class is new, or meant to change."
    changes = f": {row.newly_failing:,} newly wrong and {row.newly_passing:,} newly right"
    return (
        f"Accuracy {moved(row.rate_old or 0, row.rate_new or 0)} on {count(row.n, 'labelled example')}{_left_out(row)}"
        f"{changes if row.newly_failing or row.newly_passing else ''}."
    )


def _of_metric(row: Finding) -> str:
    changes = f": {row.newly_failing:,} got worse and {row.newly_passing:,} better"
    changes = changes if row.measure == metrics.F1 and row.delta else ""
    return (
        f"{metrics.HEADLINES[row.measure]} {moved(row.rate_old or 0, row.rate_new or 0, '.3f')} on "
        f"{count(row.n, 'labelled example')}{_left_out(row)}{changes}."
    )


def _as_decided(subset: str) -> tuple[str, str]:
    """Return the label in a class's name, and a phrase for its operating point, if it has one."""
    label, _, above = subset.partition(" > ")
    return label, f" at a score above {above}" if above else ""


def _of_recall(row: Finding, verdict: Verdict | None) -> str:
    (old, new), (label, where) = _passing(row), _as_decided(row.subset)
    sentence = (
        f"Of {count(row.n, f'{label!r} example')}, {new:,} {'is' if new == 1 else 'are'} now recognised{where}, "
        f"{_since(new, old)}."
    )
    confusions = (each for each in verdict.confusions if each.label == row.subset) if verdict else iter(())
    if (worst := next(confusions, None)) and 2 * (worst.n_new - worst.n_old) > old - new:
        return f"{sentence} Instead, {worst.n_new:,} get {worst.answer!r}, up from {worst.n_old:,}."
    return sentence


def _of_precision(row: Finding, figures: ClassFigures | None) -> str:
    label, where = _as_decided(row.subset)
    if figures:
        old, new = figures.wrongly_given_old, figures.wrongly_given_new
        wrong = f"{count(new, 'example')} {'is' if new == 1 else 'are'} now wrongly marked {label!r}{where}"
        wrong += f", {_since(new, old)}"
    else:
        wrong = f"More examples are wrongly marked {label!r}{where}"
    return f"{wrong}. Its precision {moved(row.rate_old or 0, row.rate_new or 0, '.0%')}."


def _of_traffic(row: Finding, n_labelled: int) -> str:
    """Return what the labels of to_label.csv show. The delta of an error is negative where that error rose."""
    change, low, high = (value or 0 for value in (row.delta, row.delta_low, row.delta_high))
    labelled, worse, better = count(n_labelled, "labelled disagreement"), row.newly_failing, row.newly_passing
    closer = f"Of {labelled}, the old version was closer on {worse:,} and the new one on {better:,}."
    match row.measure:
        case metrics.TRAFFIC_ACCURACY:
            sentence = (
                f"On the traffic, accuracy is {100 * abs(change):.1f} points {'lower' if change < 0 else 'higher'} "
                f"(between {100 * low:+.1f} and {100 * high:+.1f}). Of {labelled}, the old version "
                f"was right on {worse:,} and the new one on {better:,}."
            )
        case metrics.TRAFFIC_MISTAKES:
            sentence = (
                f"On the traffic, the new version makes {100 * abs(change):.1f} {'more' if change < 0 else 'fewer'} "
                f"mistakes in 100 texts (between {-100 * high:+.1f} and {-100 * low:+.1f}). {closer}"
            )
        case metrics.TRAFFIC_MEAN_ERROR:
            sentence = (
                f"On the traffic, the mean error is {abs(change):.3f} {'higher' if change < 0 else 'lower'} "
                f"(between {-high:+.3f} and {-low:+.3f}). {closer}"
            )
        case _:
            sentence = (
                f"On the traffic, rank correlation {moved(row.rate_old or 0, row.rate_new or 0, '.3f')} in {labelled} "
                f"(a change between {low:+.3f} and {high:+.3f})."
            )
    more = f"About {count(row.more_examples, 'more label')}" if row.more_examples else "More labels"
    return f"{sentence} {more} in to_label.csv would settle it." if row.is_open else sentence


def _of_class_on_traffic(row: Finding) -> str:
    (label, where), lost, gained = _as_decided(row.subset), row.newly_failing, row.newly_passing
    if row.measure == metrics.TRAFFIC_RECALL:
        change = f"misses {count(lost, f'{label!r} text')}{where} that the old one found, and finds {gained:,} more"
    else:
        change = f"wrongly marks {count(lost, 'more text')} {label!r}{where}, and clears {gained:,}"
    cost = f"about {-100 * (row.delta or 0):.0f} points of {row.measure.removeprefix('traffic:')}"
    return f"In the labelled part of the traffic, the new version {change}. That costs {cost}."


def _of_new_class(row: Finding, figures: ClassFigures | None) -> str:
    if not (figures and row.n):
        fate = "the new version cannot give it" if row.status == "blocked" else "there is no example to test it on"
        return f"The class {row.subset!r} is new, and {fate}."
    return (
        f"The class {row.subset!r} is new. The new version recognises {figures.right_new:,} of its "
        f"{count(row.n, 'example')}, and wrongly gives it to {count(figures.wrongly_given_new, 'other')}."
    )


def _of_floor(row: Finding) -> str:
    metric = row.measure.removeprefix(metrics.FLOOR).replace("-", " ").replace("f1", "F1")
    label, where = _as_decided(row.subset)
    subject = f"The {metric} of {label!r}{where}" if label else metric[0].upper() + metric[1:]
    if row.rate_new is None:
        return f"{subject} cannot be held to your floor: the class has no example, or is never given."
    before = "" if row.rate_old is None else f" It was {row.rate_old:.1%}."
    return f"{subject} is {row.rate_new:.1%}, below your floor of {100 * row.threshold:g}%.{before}"


def _without_test(row: Finding) -> str:
    (old, new), (label, where) = _passing(row), _as_decided(row.subset)
    match row.measure:
        case metrics.UNKNOWN_CLASS:
            return f"Neither version ever answers {label!r}, though the data has {count(row.n, 'example')} of it."
        case metrics.STRAY_CLASS:
            return (
                f"The new version gives {label!r} {count(new, 'time')} in {count(row.n, 'example')}, "
                f"{_since(new, old)}. The data has no such label. To allow it, pass --labels {label}={label}"
            )
        case metrics.DISAGREEMENT:
            heavy = " That is more than a sound update changes." if row.flagged else ""
            return (
                f"The versions disagree on {row.newly_failing:,} of {count(row.n, 'unlabelled text')} "
                f"({row.newly_failing / row.n:.1%}).{heavy}"
            )
        case metrics.CLASS_SHARE:
            return f"Of {count(row.n, 'unlabelled text')}, {new:,} now get {label!r}{where}, {_since(new, old)}."
        case metrics.NEGATIVE_FLIPS if row.status != "warning":
            return f"{row.newly_failing:,} of {count(row.n, 'example')} were right and are now wrong."
    return ""
