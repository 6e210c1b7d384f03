"""The texts and answers behind a verdict's counts."""

from collections.abc import Iterator
from typing import Literal

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.comparison import Comparison
from alteron.compare.findings import ChangedSources
from alteron.compare.matching import is_applicable, pair_outcome
from alteron.compare.probes import probe_outcomes
from alteron.relations.interface import apply_edits, write_edits
from alteron.snapshot.results import Results, SourceResult
from alteron.snapshot.search_results import ProbeResult
from alteron.sources.source import Source
from alteron.task.metrics import ACCURACY, MUST_PASS
from alteron.task.tasks import Task


def find_changes(changed: ChangedSources, old: Results, new: Results, comparison: Comparison) -> list[ChangedPair]:
    """Return the texts and both versions' answers for one measure's changed sources.

    A guard gives a change for each source, and a relation one for each pair that just one version passes. The
    changes are in corpus order, so any prefix is a random sample.
    """
    if changed.measure in (ACCURACY, MUST_PASS):
        return list(_source_changes(changed, old, new, comparison))
    return list(_pair_changes(changed, old, new, comparison)) if changed.input_ids else []


def _direction(passes_now: bool) -> Literal["broken", "fixed"]:
    return "fixed" if passes_now else "broken"


def _source_changes(
    changed: ChangedSources, old: Results, new: Results, comparison: Comparison
) -> Iterator[ChangedPair]:
    """Yield a change for each changed source or must-pass example."""
    if changed.measure == MUST_PASS:
        sources, tables = comparison.must_pass, (old.must_pass, new.must_pass)
    else:
        sources, tables = comparison.sources, (old.sources, new.sources)
    before, after = ({row.input_id: row for row in rows if row.input_id in changed.input_ids} for rows in tables)
    for source in sources:
        if source.input_id in changed.input_ids:
            yield _source_change(changed, comparison.task, source, before[source.input_id], after[source.input_id])


def _source_change(
    changed: ChangedSources, task: Task, source: Source, old: SourceResult, new: SourceResult
) -> ChangedPair:
    passes = task.holds_up(new.output, old.output, source.label)
    if changed.measure == MUST_PASS:
        passes = not task.newly_fails(old.output, new.output, source.label)
    return ChangedPair(
        measure=changed.measure,
        change=_direction(passes),
        against=changed.against,
        input_id=source.input_id,
        source_label=source.label or "",
        source_text=source.text,
        source_text_pair=source.text_pair,
        source_prediction_old=old.prediction,
        source_score_old=old.score,
        source_prediction_new=new.prediction,
        source_score_new=new.score,
    )


def _pair_changes(changed: ChangedSources, old: Results, new: Results, comparison: Comparison) -> Iterator[ChangedPair]:
    """Yield, for each changed source, the applicable variants that one version passes and the other fails."""
    rule, pairs = comparison.pass_rule(changed.measure), comparison.pairs(changed.measure)
    for pair, before, after in zip(pairs, old.pairs[changed.measure], new.pairs[changed.measure], strict=False):
        if pair.input_id not in changed.input_ids or not is_applicable(before, after):
            continue
        passes_old, passes_new = pair_outcome(rule, before, after)
        if passes_old != passes_new:
            yield ChangedPair(
                measure=changed.measure,
                change=_direction(passes_new),
                against=changed.against,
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


def probe_changes(probe: ProbeResult, old: Results, new: Results, comparison: Comparison) -> Iterator[ChangedPair]:
    """Yield the texts and answers of each source on which just one version keeps the label under a probe."""
    before, after = ({row.input_id: row for row in each.sources} for each in (old, new))
    for row, (passes_old, passes_new) in zip(probe.answers, probe_outcomes(probe, comparison), strict=True):
        if passes_old == passes_new or not (row.input_id in before and row.input_id in after):
            continue
        source = comparison.source(row.input_id)
        followup = apply_edits(source.texts, probe.edit.edits(source.texts) if probe.edit else ())
        yield ChangedPair(
            measure=probe.name,
            change="fixed" if passes_new else "broken",
            against="baseline",
            input_id=source.input_id,
            source_label=source.label or "",
            source_text=source.text,
            followup_text=followup.text,
            source_text_pair=source.text_pair,
            followup_text_pair="".join(followup.texts[1:]),
            source_prediction_old=before[row.input_id].prediction,
            source_score_old=before[row.input_id].score,
            followup_prediction_old=row.label_old,
            followup_score_old=row.score_old,
            source_prediction_new=after[row.input_id].prediction,
            source_score_new=after[row.input_id].score,
            followup_prediction_new=row.label_new,
            followup_score_new=row.score_new,
            edits=write_edits(followup.edits),
        )
