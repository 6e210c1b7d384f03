"""Lining up two versions' answers, source by source."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from alteron.corpus.expectations import Answer, Expectation, holds
from alteron.snapshot.records import PairResult


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one source fared under one relation. It passes only if all its variants do."""

    input_id: str
    right_old: bool
    right_new: bool
    applicable: bool
    """False if neither version's tokenizer can tell any of its follow-ups from it."""
    passes_old: bool
    passes_new: bool

    @property
    def matched(self) -> bool:
        return self.right_old and self.right_new and self.applicable


def outcomes(
    old: Sequence[PairResult], new: Sequence[PairResult], expectation: Expectation, tolerance: float | None
) -> list[Outcome]:
    """An outcome for each source that both tables cover. Both are prefixes of the same corpus file."""

    def passes(row: PairResult) -> bool:
        source = Answer(row.source_prediction, row.source_score)
        return holds(expectation, source, Answer(row.followup_prediction, row.followup_score), tolerance)

    found = []
    for input_id, group in groupby(zip(old, new, strict=False), lambda rows: rows[0].input_id):
        variants = list(group)
        visible = [(before, after) for before, after in variants if not (before.same_tokens and after.same_tokens)]
        first_old, first_new = variants[0]
        found.append(
            Outcome(
                input_id,
                right_old=first_old.source_prediction == first_old.source_label,
                right_new=first_new.source_prediction == first_new.source_label,
                applicable=bool(visible),
                passes_old=all(passes(before) for before, _ in visible),
                passes_new=all(passes(after) for _, after in visible),
            )
        )
    return found
