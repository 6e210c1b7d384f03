"""The texts and answers behind a verdict's counts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

from alteron.compare.change import Change
from alteron.compare.findings import ACCURACY, MUST_PASS, Against, Moved
from alteron.compare.matching import pair_outcome
from alteron.compare.terms import Terms
from alteron.corpus.records import Pair
from alteron.snapshot.records import Results, SourceResult
from alteron.sources.source import Source


def find_changes(
    moved: Moved, old: Results, new: Results, terms: Terms, pairs: Callable[[str], Iterable[Pair]]
) -> list[Change]:
    """In corpus order, so that any prefix is a random sample."""
    if moved.measure == MUST_PASS:
        return list(_of_sources(moved, terms.must_pass, old.must_pass, new.must_pass))
    if moved.measure == ACCURACY:
        return list(_of_sources(moved, terms.sources, old.sources, new.sources))
    return list(_of_pairs(moved, pairs(moved.measure), old, new, terms)) if moved.input_ids else []


def _direction(passes_now: bool) -> Literal["broken", "fixed"]:
    return "fixed" if passes_now else "broken"


def _of_sources(
    moved: Moved, sources: Sequence[Source], old: Sequence[SourceResult], new: Sequence[SourceResult]
) -> Iterator[Change]:
    before, after = ({row.input_id: row for row in rows if row.input_id in moved.input_ids} for rows in (old, new))
    for source in (source for source in sources if source.input_id in moved.input_ids):
        yield _source_change(moved.measure, moved.against, source, before[source.input_id], after[source.input_id])


def _source_change(measure: str, against: Against, source: Source, old: SourceResult, new: SourceResult) -> Change:
    return Change(
        measure=measure,
        change=_direction(new.prediction == source.label),
        against=against,
        input_id=source.input_id,
        source_label=source.label,
        source_text=source.text,
        source_text_pair=source.text_pair,
        source_prediction_old=old.prediction,
        source_score_old=old.score,
        source_prediction_new=new.prediction,
        source_score_new=new.score,
    )


def _of_pairs(moved: Moved, pairs: Iterable[Pair], old: Results, new: Results, terms: Terms) -> Iterator[Change]:
    """Of a source whose outcome changed, the variants that changed it."""
    outcome = pair_outcome(moved.measure, terms)
    for pair, before, after in zip(pairs, old.pairs[moved.measure], new.pairs[moved.measure], strict=False):
        if pair.input_id in moved.input_ids and (passes := outcome(before, after)) and passes[0] != passes[1]:
            yield Change(
                measure=moved.measure,
                change=_direction(passes[1]),
                against=moved.against,
                input_id=pair.input_id,
                variant=pair.variant,
                source_label=pair.source_label,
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
