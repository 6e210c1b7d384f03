"""Which findings and which broken pairs a reader should see first."""

from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.findings import Against, ChangedSources, Finding, Verdict
from alteron.config.policy import is_probe
from alteron.task.metrics import ACCURACY
from alteron.task.task import Task

_RANKS = {"blocked": 0, "no-verdict": 1, "warning": 2, "fairness-alert": 2}
_MOST = 10
_CHOICE = (
    25  # the examples are the shortest of all a probe's, or of another measure's first few, which are a random sample
)


def worst_first(rows: Iterable[Finding]) -> list[Finding]:
    """Return the findings sorted: blocks, no verdict, warnings and alerts, the rest; each by the size of the fall."""
    return sorted(rows, key=lambda row: (_RANKS.get(row.status, len(_RANKS)), row.delta or 0, -row.n))


def _ranked_measures(verdict: Verdict, notable_only: bool) -> list[tuple[str, Against]]:
    """Return the measures that changes are listed under, each with the version it was held against, worst first."""
    drift = {id(row) for row in verdict.drift}
    keys: list[tuple[str, Against]] = []
    for row in worst_first([*verdict.findings, *verdict.fairness]):
        against: Against = "reference" if id(row) in drift else "baseline"
        if row.status in _RANKS or (against == "baseline" and not notable_only):
            keys.append((row.listed_under, against))
    return list(dict.fromkeys(keys))


def worth_listing(verdict: Verdict) -> list[ChangedSources]:
    """Return the changed sources of each measure that the reports list, with the worst finding's first.

    Against the reference, only the measures that drifted count: the rest would repeat the baseline's.
    """
    by_measure = {(each.measure, each.against): each for each in verdict.moved}
    return [by_measure[key] for key in _ranked_measures(verdict, notable_only=False) if key in by_measure]


def pick_examples(verdict: Verdict, changes: Sequence[ChangedPair], task: Task) -> list[ChangedPair]:
    """Return up to ten short broken pairs, taken in turn from the findings that blocked, warned or raised an alert."""
    broken = (change for change in changes if change.change == "broken")
    in_classes = {row.subset.partition(" > ")[0] for row in verdict.guards if row.is_of_class and row.status in _RANKS}
    if in_classes and not verdict.lost_in_subgroups:
        broken = (each for each in broken if each.measure != ACCURACY or in_classes & _newly_wrong(each, task))
    if verdict.lost_in_subgroups:
        broken = (each for each in broken if each.measure != ACCURACY or each.input_id in verdict.lost_in_subgroups)
    by_measure = groupby(broken, lambda each: (each.measure, each.against))
    groups = {key: list(rows)[: None if is_probe(key[0]) else _CHOICE] for key, rows in by_measure}
    columns = [_shortest(groups[key]) for key in _ranked_measures(verdict, notable_only=True) if key in groups]
    return [change for row in zip_longest(*columns) for change in row if change][:_MOST]


def _newly_wrong(change: ChangedPair, task: Task) -> set[str]:
    """Return the classes that the candidate misses or wrongly gives in a source, where the baseline did not."""
    old, new = task.parts(change.source_prediction_old), task.parts(change.source_prediction_new)
    gold = task.parts(change.source_label)
    return {name for part, name in {**old, **new}.items() if (part in old) == (part in gold) != (part in new)}


def _shortest(changes: Sequence[ChangedPair]) -> list[ChangedPair]:
    """Return one change for each source, the shortest source first."""
    ordered = sorted(changes, key=lambda change: sum(map(len, change.source)))
    return list({change.input_id: change for change in ordered}.values())
