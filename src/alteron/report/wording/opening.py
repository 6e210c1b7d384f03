"""The first screen: whether to ship, why, and what else changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from alteron.compare.findings import UNJUDGED, Finding, Verdict
from alteron.errors import count, listing
from alteron.report.summary import Opening
from alteron.report.wording.plain import RelationWords, describe_finding
from alteron.report.wording.sentence import NOTABLE, why_no_relation
from alteron.task import metrics

_MOST_OF_A_KIND, _MOST_ASIDES = 4, 2
_CHECKS = (*metrics.HEADLINES, *metrics.TRAFFIC_HEADLINES)
_FIRST = (*_CHECKS, metrics.DISAGREEMENT)
_ALWAYS = (*_FIRST, metrics.NEW_CLASS, metrics.UNKNOWN_CLASS)
_UNTIL_LABELLED = (metrics.DISAGREEMENT, metrics.CLASS_SHARE)


@dataclass(frozen=True)
class RunWords:
    """The names and the circumstances of a run, as far as its opening speaks of them."""

    baseline: str
    candidate: str
    reference: str | None
    relations: Mapping[str, RelationWords]
    gate_changes: Sequence[str]
    on_undecided: str


def write_opening(verdict: Verdict, run: RunWords) -> Opening:
    """Return the decision in one line, the findings that led to it, and the other changes that a reader should know."""
    if verdict.decision == "passed":
        decisive = [row for row in verdict.findings if row.is_open]
    else:
        status = "blocked" if verdict.decision == "blocked" else "no-verdict"
        decisive = [row for row in verdict.findings if row.status == status]
    if against_baseline := [row for row in decisive if not _is_among(row, verdict.drift)]:
        decisive = against_baseline  # the drift would say the same again
    others = [row for row in verdict.findings if not _is_among(row, [*decisive, *verdict.slices, *verdict.drift])]
    always = [row for row in others if row.measure in _ALWAYS]
    fallen = [row for row in others if row.measure not in _ALWAYS and _is_worth_a_word(row)]

    grounds = [*_sentences(decisive, verdict, run, _MOST_OF_A_KIND), *_what_would_decide(decisive, verdict, run)]
    asides = [*_sentences(always, verdict, run, _MOST_OF_A_KIND), *_sentences(fallen, verdict, run, _MOST_ASIDES)]
    (asides if verdict.decision == "passed" else grounds).extend(verdict.causes)
    doubts = dict(_doubts(verdict, decisive, run))
    (grounds if verdict.decision == "passed" else asides).extend(filter(None, doubts.values()))
    judged = [row for row in verdict.relations if row.status not in UNJUDGED]
    if judged and not any(row.flagged for row in (*verdict.relations, *verdict.search)):
        asides.append(f"Small edits to the texts ({count(len(judged), 'kind')}) showed no regression.")
    return Opening(
        headline=_headline(verdict, run, list(doubts)),
        grounds=grounds,
        asides=asides,
        has_doubts=verdict.decision == "passed" and bool(doubts),
    )


def _is_among(row: Finding, rows: Iterable[Finding]) -> bool:
    return any(row is each for each in rows)


def _is_worth_a_word(row: Finding) -> bool:
    if row.is_of_class:
        return row.stands_out
    return row.status in (*NOTABLE, "intended", "no-verdict") and row.measure != metrics.NEGATIVE_FLIPS


def _headline(verdict: Verdict, run: RunWords, doubts: Sequence[str]) -> str:
    if verdict.decision == "blocked":
        return f"Blocked: do not ship {run.candidate} in place of {run.baseline}."
    if verdict.decision == "inconclusive":
        return (
            f"No verdict: do not ship {run.candidate} yet. The evidence cannot tell if it is worse than {run.baseline}."
        )
    advice = f"you can ship {run.candidate} in place of {run.baseline}."
    if doubts:
        return f"Passed, with doubts: {advice} Bear in mind that {' and '.join(doubts)}."
    return f"Passed: {advice}"


def _sentences(rows: Sequence[Finding], verdict: Verdict, run: RunWords, most: int) -> Iterator[str]:
    """Yield a sentence on each finding, accuracy first and then the largest fall, up to `most` of a kind."""
    seen: Counter[str] = Counter()
    if missing := list(dict.fromkeys(repr(row.subset) for row in rows if row.measure == metrics.MISSING_CLASS)):
        yield f"The new version can no longer answer {listing(missing, most=6)}: it has no such label."
    for row in sorted(rows, key=lambda row: (row.measure not in _FIRST, _fall(row))):
        if sentence := describe_finding(row, verdict, run.relations):
            kind = "on classes" if row.subset and not _is_among(row, verdict.slices) else "like these"
            seen[kind] += 1
            if seen[kind] <= most:
                yield _scope(row, verdict, run) + sentence
    for kind, number in seen.items():
        if number > most:
            yield f"The report has {count(number - most, 'more finding')} {kind}."


def _fall(row: Finding) -> float:
    """Return a finding's change, for ordering. A class's share of the traffic is as bad either way."""
    return -abs(row.delta or 0) if row.measure == metrics.CLASS_SHARE else row.delta or 0


def _scope(row: Finding, verdict: Verdict, run: RunWords) -> str:
    if _is_among(row, verdict.drift):
        return f"Since the pinned version {run.reference}: "
    return f"Where {row.subset}: " if _is_among(row, verdict.slices) else ""


def _what_would_decide(decisive: Sequence[Finding], verdict: Verdict, run: RunWords) -> Iterator[str]:
    if verdict.decision == "inconclusive" and not decisive:
        yield f"No edit that can block could be tested. {why_no_relation(verdict.relations)}"
    if any(row.measure in _UNTIL_LABELLED for row in decisive):
        how = "Fill in to_label.csv, and run again with it." if verdict.to_label else "Add labelled examples."
        yield f"Only labels can tell which version is right. {how}"
    if verdict.decision != "passed" and run.on_undecided != "pass":
        yield f"Your setting on_undecided: {run.on_undecided} applies to whatever the evidence leaves open."


def _doubts(verdict: Verdict, decisive: Sequence[Finding], run: RunWords) -> Iterator[tuple[str, str]]:
    """Yield each thing that keeps a pass from being plain: a phrase for the headline, and any sentence of its own."""
    if verdict.traffic and not any(row.measure in _CHECKS for row in verdict.guards):
        how = " To check it, fill in to_label.csv, and run again with it." if verdict.to_label else ""
        why = "No text has a label, so accuracy is unknown."
        if verdict.traffic.n_unused:
            why = "The labels given are no random sample of these versions' disagreements: skip few rows."
        is_explained = verdict.decision != "passed" or verdict.traffic.n_labelled  # by the verdict's causes
        yield "accuracy was not checked", "" if is_explained else why + how
    if decisive:
        yield "the examples are too few to rule out a small loss", ""
    if any(row.measure == metrics.NEW_CLASS and not row.n for row in verdict.guards):
        yield "a new class is untested", ""
    if any(row.measure == metrics.NEW_CLASS and row.n and (row.rate_new or 0) < 0.5 for row in verdict.guards):
        yield "it misses most examples of a new class", ""
    if verdict.scores and verdict.scores.shifted and verdict.decision == "passed":
        each = verdict.scores.shifted[0]
        yield (
            "its scores have shifted",
            f"{count(each.n_new, 'example')} now get {each.label!r} with a score above {each.above:g}, "
            f"{'up' if each.n_new > each.n_old else 'down'} from {each.n_old:,}. If you act on a score, declare it "
            "under operating_points in alteron.yaml to have those decisions judged.",
        )
    if any(row.measure in (metrics.MEAN_SCORE, metrics.SCORE_SPREAD) for row in verdict.guards):
        yield "its scores have shifted", ""
    if run.gate_changes:
        yield "the gate itself was changed", f"The gate is not as it was accepted: {'; '.join(run.gate_changes)}."
