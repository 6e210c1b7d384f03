"""Lining up two versions' answers, source by source."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.statistics import Counts, Mask
from alteron.relations.expectations import PassRule
from alteron.snapshot.results import PairResult, Results
from alteron.task.output import NO_ANSWER, Output

_NOT_RUN = -1
_ANY_CONFIDENCE = 1.0  # a tolerance that leaves only the labels to be judged


@dataclass(frozen=True)
class RelationOutcomes:
    """How a prefix of one relation's sources fared under both versions. Each array has a value for each source."""

    positions: Indices
    """In the corpus."""
    matched_source: Mask
    """Whether the source counts and the task matches it, whatever became of its follow-ups."""
    applicable: Mask
    """False where neither version's tokenizer can tell any follow-up from the source."""
    passes_old: Mask
    passes_new: Mask
    """A source passes only if all its variants do."""
    label_passes_old: Mask
    label_passes_new: Mask
    """The same, whatever became of the confidence."""

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: slice | Mask) -> "RelationOutcomes":
        return RelationOutcomes(*(column[rows] for column in vars(self).values()))

    @property
    def matched(self) -> Mask:
        """Which sources are in the matched subset, on which the relation is judged."""
        return self.matched_source & self.applicable

    @property
    def counts(self) -> Counts:
        """How many sources the matched subset has, and how many pass under the baseline, newly fail and newly pass."""
        matched = self.matched
        return Counts.of(self.passes_old[matched], self.passes_new[matched])

    @property
    def label_counts(self) -> Counts:
        """The same counts on labels alone. A change in confidence can hide a fall in these from the relation's own."""
        matched = self.matched
        return Counts.of(self.label_passes_old[matched], self.label_passes_new[matched])


@dataclass(frozen=True)
class SourceAnswers:
    """What one version has answered so far. Each array has a value for each source of the corpus."""

    classes: Indices
    """The position in `PairedAnswers.labels` of its answer, or -1 if it was not run."""
    right: Mask
    scores: NDArray[np.float64]
    """Its confidence in that answer, or NaN."""
    listed: Collection[str] = ()
    """Every label that it can give. Empty if that is not known."""


@dataclass(frozen=True)
class PairedAnswers:
    """All that both versions have answered so far, lined up by source."""

    old: SourceAnswers
    new: SourceAnswers
    relations: Mapping[str, RelationOutcomes]
    labels: Sequence[str]
    """The data's labels, then the classes that only a model has, and last no answer.

    For sets and numbers, every answer that was given.
    """
    differ: Callable[[str, str], bool] | None = None
    """Tells whether two answers differ, where being unequal is not enough."""

    def answers_at(self, position: int) -> tuple[str, str]:
        """Return the baseline's answer to the source at a position in the corpus, and the candidate's."""
        return self.labels[self.old.classes[position]], self.labels[self.new.classes[position]]

    def covers(self, positions: Indices) -> bool:
        """Tell whether both versions have answered every source at these positions in the corpus."""
        return _NOT_RUN not in self.old.classes[positions] and _NOT_RUN not in self.new.classes[positions]

    def disagreement(self, positions: Indices) -> float:
        """Return the share of the sources at these positions that the two versions answer differently."""
        if self.differ and len(positions):
            return float(np.mean([self.differ(*self.answers_at(at)) for at in positions.tolist()]))
        return float(np.mean(self.old.classes[positions] != self.new.classes[positions])) if len(positions) else 0

    def count_right(self, positions: Indices) -> Counts:
        """Count the sources at these positions that the baseline gets right, and those the candidate loses or gains."""
        return Counts.of(self.old.right[positions], self.new.right[positions])


def pair_up(old: Results, new: Results, comparison: Comparison) -> PairedAnswers:
    """Line up two snapshots' tables by source, and judge each relation's pairs under both versions."""
    relations = {
        mr_id: relation_outcomes(mr_id, old.pairs.get(mr_id, ()), new.pairs.get(mr_id, ()), comparison)
        for mr_id in comparison.relations
    }
    given = {label for each in (old, new) for label in (*each.labels, *(row.prediction for row in each.sources))}
    labels = [*comparison.labels, *sorted(given - {*comparison.labels, NO_ANSWER}), NO_ANSWER]
    before, after = (_source_answers(each, labels, comparison) for each in (old, new))

    def differ(first: str, second: str) -> bool:
        return not comparison.task.same_answer(Output(first, None), Output(second, None))

    return PairedAnswers(before, after, relations, labels, differ if comparison.task.shape == "number" else None)


def _source_answers(results: Results, labels: Sequence[str], comparison: Comparison) -> SourceAnswers:
    rows, numbers = results.sources, {label: at for at, label in enumerate(labels)}
    positions = [comparison.positions[row.input_id] for row in rows]
    classes = np.full(len(comparison.sources), _NOT_RUN, dtype=np.intp)
    classes[positions] = [numbers[row.prediction] for row in rows]
    right = np.zeros(len(comparison.sources), dtype=bool)
    right[positions] = [comparison.task.is_right(row.output, row.source_label) for row in rows]
    scores = np.full(len(comparison.sources), np.nan)
    scores[positions] = np.array([row.score for row in rows], dtype=float)
    return SourceAnswers(classes, right, scores, results.labels)


def with_agreed_labels(old: Results, new: Results, comparison: Comparison) -> Comparison:
    """Return the comparison with each unlabelled source on which both versions agree labelled with that answer."""
    if not (len(comparison.unlabelled) and comparison.task.gives_one_class):
        return comparison
    sources, before = list(comparison.sources), {row.input_id: row.output for row in old.sources}
    for row in new.sources:
        if row.source_label is None and row.input_id in before:
            at = comparison.positions[row.input_id]
            if comparison.task.is_matched(None, before[row.input_id], row.output):
                sources[at] = replace(sources[at], label=row.prediction)
    labels = sorted({source.label for source in sources if source.label is not None}.union(comparison.labels))
    return replace(comparison, sources=sources, labels=labels)


def is_applicable(old: PairResult, new: PairResult) -> bool:
    """Tell whether a pair counts: at least one version's tokenizer must tell its follow-up from its source."""
    return not (old.same_tokens and new.same_tokens)


def pair_outcome(rule: PassRule, old: PairResult, new: PairResult) -> tuple[bool, bool]:
    """Return whether the baseline passes a pair, and whether the candidate does."""
    source_old, source_new = old.source_output, new.source_output
    passes_old = rule.passes(source_old, old.followup_output, source_new, old.source_label)
    passes_new = rule.passes(source_new, new.followup_output, source_old, new.source_label)
    return passes_old, passes_new


def relation_outcomes(
    mr_id: str, old: Sequence[PairResult], new: Sequence[PairResult], comparison: Comparison
) -> RelationOutcomes:
    """Judge each source of a relation that both tables cover.

    Both tables are prefixes of the same corpus file.
    """
    rule = comparison.pass_rule(mr_id)
    label_rule = replace(rule, tolerance=_ANY_CONFIDENCE) if heeds_confidence(rule) else None
    positions, matched, applicable, passes, label_passes = [], [], [], [], []
    for input_id, group in groupby(zip(old, new, strict=False), key=lambda rows: rows[0].input_id):
        variants = list(group)
        before, after = variants[0]
        judged = [rows for rows in variants if is_applicable(*rows)]
        positions.append(comparison.positions[input_id])
        matched.append(comparison.task.is_matched(before.source_label, before.source_output, after.source_output))
        applicable.append(bool(judged))
        passes.append(_pass_all(rule, judged))
        label_passes.append(_pass_all(label_rule, judged) if label_rule else passes[-1])
    passes_old, passes_new = np.array(passes, dtype=bool).reshape(-1, 2).T
    label_passes_old, label_passes_new = np.array(label_passes, dtype=bool).reshape(-1, 2).T
    return RelationOutcomes(
        positions=np.array(positions, dtype=np.intp),
        matched_source=np.array(matched, dtype=bool) & comparison.counted[positions],
        applicable=np.array(applicable, dtype=bool),
        passes_old=passes_old,
        passes_new=passes_new,
        label_passes_old=label_passes_old,
        label_passes_new=label_passes_new,
    )


def heeds_confidence(rule: PassRule) -> bool:
    """Tell whether a pair can fail a rule on its confidence alone."""
    return rule.tolerance is not None or rule.expectation in ("not-weaker", "not-stronger")


def _pass_all(rule: PassRule, variants: Sequence[tuple[PairResult, PairResult]]) -> tuple[bool, bool]:
    """Tell whether the baseline, and whether the candidate, passes every one of a source's pairs."""
    judged = [pair_outcome(rule, *rows) for rows in variants]
    return all(old for old, _ in judged), all(new for _, new in judged)
