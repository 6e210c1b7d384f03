"""Lining up two versions' answers, source by source."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from alteron.compare.statistics import Counts, Mask
from alteron.compare.terms import Indices, Terms
from alteron.corpus.expectations import Answer, holds
from alteron.snapshot.records import PairResult, Results, SourceResult

NOT_RUN = -1


@dataclass(frozen=True)
class Outcomes:
    """How a prefix of one relation's sources fared. A source passes only if all its variants do."""

    positions: Indices
    """In the corpus."""
    right_old: Mask
    right_new: Mask
    applicable: Mask
    """False where neither version's tokenizer can tell any follow-up from the source."""
    passes_old: Mask
    passes_new: Mask

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: slice | Mask) -> "Outcomes":
        return Outcomes(*(column[rows] for column in vars(self).values()))

    @property
    def matched(self) -> Mask:
        return self.right_old & self.right_new & self.applicable

    @property
    def counts(self) -> Counts:
        matched = self.matched
        return Counts.of(self.passes_old[matched], self.passes_new[matched])


@dataclass(frozen=True)
class Paired:
    """All that both versions have answered so far."""

    old: Indices
    new: Indices
    """The class given to each source of the corpus, or NOT_RUN. No answer is a class after the last."""
    relations: Mapping[str, Outcomes]


def pair_up(old: Results, new: Results, terms: Terms) -> Paired:
    relations = {
        mr_id: outcomes(mr_id, old.pairs.get(mr_id, ()), new.pairs.get(mr_id, ()), terms) for mr_id in terms.relations
    }
    return Paired(_classes(old.sources, terms), _classes(new.sources, terms), relations)


def _classes(rows: Sequence[SourceResult], terms: Terms) -> Indices:
    classes = np.full(len(terms.sources), NOT_RUN, dtype=np.intp)
    classes[[terms.positions[row.input_id] for row in rows]] = [
        terms.classes.get(row.prediction, len(terms.labels)) for row in rows
    ]
    return classes


def pair_outcome(mr_id: str, terms: Terms) -> Callable[[PairResult, PairResult], tuple[bool, bool] | None]:
    """A function that says whether each version passes a pair, or None if neither can see its edits."""
    expectation, tolerance = terms.relations[mr_id].expectation, terms.policy.for_relation(mr_id).tolerance

    def passes(row: PairResult, other: PairResult) -> bool:
        # If only one version has a confidence, holding it alone to a tolerance would favour the other.
        source = Answer(row.source_prediction, None if other.source_score is None else row.source_score)
        return holds(expectation, source, Answer(row.followup_prediction, row.followup_score), tolerance)

    return lambda old, new: None if old.same_tokens and new.same_tokens else (passes(old, new), passes(new, old))


def outcomes(mr_id: str, old: Sequence[PairResult], new: Sequence[PairResult], terms: Terms) -> Outcomes:
    """Judge each source that both tables cover. Both are prefixes of the same corpus file."""
    outcome, last = pair_outcome(mr_id, terms), None
    positions: list[int] = []
    flags: list[bool] = []  # five for each source, in the order of `Outcomes`
    for before, after in zip(old, new, strict=False):
        if before.input_id != last:
            last = before.input_id
            positions.append(terms.positions[last])
            right = before.source_prediction == before.source_label, after.source_prediction == after.source_label
            flags += *right, False, True, True
        if passes := outcome(before, after):
            flags[-3:] = True, flags[-2] and passes[0], flags[-1] and passes[1]
    return Outcomes(np.array(positions, dtype=np.intp), *np.array(flags, dtype=bool).reshape(-1, 5).T)
