"""Which findings and which broken pairs a reader should see first."""

from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest

from alteron.compare.changed_pair import Change
from alteron.compare.findings import ChangedSources, Finding, Verdict
from alteron.report.wording.sentence import NOTABLE

_MOST = 10
_CHOICE = 25  # the examples are the shortest of a measure's first few, which are a random sample


def worst_first(rows: Iterable[Finding]) -> list[Finding]:
    return sorted(rows, key=lambda row: (row.status != "blocked", row.status not in NOTABLE, row.delta or 0, -row.n))


def _keys(verdict: Verdict, notable_only: bool) -> list[tuple[str, str]]:
    """The measures that have changes, each with the version that it was held against, worst first."""
    drift = {id(row) for row in verdict.drift}
    rows = worst_first([*verdict.findings, *verdict.fairness])
    keys = (
        (row.listed_under, "reference" if id(row) in drift else "baseline")
        for row in rows
        if row.status in NOTABLE or not (notable_only or id(row) in drift)
    )
    return list(dict.fromkeys(keys))


def worth_listing(verdict: Verdict) -> list[ChangedSources]:
    """Worst first. Against the reference, only what drifted: the rest would repeat the baseline's."""
    moved: dict[tuple[str, str], ChangedSources] = {(each.measure, each.against): each for each in verdict.moved}
    return [moved[key] for key in _keys(verdict, notable_only=False) if key in moved]


def pick_examples(verdict: Verdict, changes: Sequence[Change]) -> list[Change]:
    """A few broken pairs of the findings that fell, taken from each in turn."""
    broken = (change for change in changes if change.change == "broken")
    groups: dict[tuple[str, str], list[Change]] = {
        key: list(rows)[:_CHOICE] for key, rows in groupby(broken, lambda change: (change.measure, change.against))
    }
    columns = [_shortest(groups[key]) for key in _keys(verdict, notable_only=True) if key in groups]
    return [change for row in zip_longest(*columns) for change in row if change][:_MOST]


def _shortest(changes: Sequence[Change]) -> list[Change]:
    """One for each source."""
    ordered = sorted(changes, key=lambda change: sum(map(len, change.source)))
    return list({change.input_id: change for change in ordered}.values())
