"""The texts and answers behind a verdict's counts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

from alteron.compare.changed_pair import Change
from alteron.compare.comparison import Comparison
from alteron.compare.findings import ChangedSources
from alteron.compare.matching import is_applicable, pair_outcome
from alteron.corpus.records import Pair
from alteron.snapshot.results import Results, SourceResult
from alteron.sources.source import Source
from alteron.task.metrics import ACCURACY, MUST_PASS
from alteron.task.tasks import Task


def find_changes(
    moved: ChangedSources, old: Results, new: Results, comparison: Comparison, pairs: Callable[[str], Iterable[Pair]]
) -> list[Change]:
    """In corpus order, so that any prefix is a random sample."""
    if moved.measure == MUST_PASS:
        return list(_of_sources(moved, comparison.task, comparison.must_pass, old.must_pass, new.must_pass))
    if moved.measure == ACCURACY:
        return list(_of_sources(moved, comparison.task, comparison.sources, old.sources, new.sources))
    return list(_of_pairs(moved, pairs(moved.measure), old, new, comparison)) if moved.input_ids else []


def _direction(passes_now: bool) -> Literal["broken", "fixed"]:
    return "fixed" if passes_now else "broken"


def _of_sources(
    moved: ChangedSources,
    task: Task,
    sources: Sequence[Source],
    old: Sequence[SourceResult],
    new: Sequence[SourceResult],
) -> Iterator[Change]:
    before, after = ({row.input_id: row for row in rows if row.input_id in moved.input_ids} for rows in (old, new))
    for source in (source for source in sources if source.input_id in moved.input_ids):
        yield _source_change(moved, task, source, before[source.input_id], after[source.input_id])


def _source_change(moved: ChangedSources, task: Task, source: Source, old: SourceResult, new: SourceResult) -> Change:
    return Change(
        measure=moved.measure,
        change=_direction(task.is_right(new.output, source.label)),
        against=moved.against,
        input_id=source.input_id,
        source_label=source.label or "",
        source_text=source.text,
        source_text_pair=source.text_pair,
        source_prediction_old=old.prediction,
        source_score_old=old.score,
        source_prediction_new=new.prediction,
        source_score_new=new.score,
    )


def _of_pairs(
    moved: ChangedSources, pairs: Iterable[Pair], old: Results, new: Results, comparison: Comparison
) -> Iterator[Change]:
    """Of a source whose outcome changed, the variants that changed it."""
    rule = comparison.pass_rule(moved.measure)
    for pair, before, after in zip(pairs, old.pairs[moved.measure], new.pairs[moved.measure], strict=False):
        if pair.input_id not in moved.input_ids or not is_applicable(before, after):
            continue
        passes_old, passes_new = pair_outcome(rule, before, after)
        if passes_old != passes_new:
            yield Change(
                measure=moved.measure,
                change=_direction(passes_new),
                against=moved.against,
                input_id=pair.input_id,
                variant=pair.variant,
                source_label=pair.source_label or "",
                source_text=pair.source_text,
                followup_text=pair.followup_text,
                source_text_pair=pair.source_text_pair,
                followup_text_pair=pair.followup_text_pair,
                source_prediction_old=before.source_prediction,
                source_score_old=before.source_score,
                followup_prediction_old=before.followup_prediction,
                followup_score_old=before.followup_score,
                source_prediction_new=after.source_prediction,
                source_score_new=after.source_score,
                followup_prediction_new=after.followup_prediction,
                followup_score_new=after.followup_score,
                edits=pair.edits,
            )
