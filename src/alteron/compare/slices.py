"""Accuracy and each relation again, on parts of the data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import Question, answer
from alteron.compare.findings import Finding
from alteron.compare.guards import GuardSample, ask_overall, count_right, expected_to_move
from alteron.compare.matching import PairedAnswers
from alteron.compare.relations import RelationSample, ask_relations
from alteron.compare.statistics import Mask, exact
from alteron.config.policy import BUILT_IN_SLICES, MIN_MATCHED, SliceSettings


def judge_slices(
    paired: PairedAnswers, cuts: Mapping[str, RelationSample], guarded: GuardSample | None, comparison: Comparison
) -> list[Finding]:
    relations = [question for question in ask_relations(paired, cuts, comparison).values() if question.applicable]
    accuracy = ask_overall(paired, guarded, comparison)[0] if guarded else None
    steady = ~expected_to_move(comparison)
    questions = []
    for name, value, members in _slices(comparison):
        parts = []
        if guarded and accuracy:
            parts.append((accuracy, count_right(paired, guarded.prefix[(members & steady)[guarded.prefix]])))
        for question in relations:
            sample = paired.relations[question.measure][: cuts[question.measure].size]
            parts.append((question, sample[members[sample.positions]].counts))
        settings = comparison.policy.slices.get(name, SliceSettings())
        questions += [_on_slice(replace(whole, counts=counts), f"{name}={value}", settings) for whole, counts in parts]
    return answer(questions, comparison.policy.require_evidence)


def _on_slice(question: Question, subset: str, settings: SliceSettings) -> Question:
    """A slice blocks only if it is set to, and what it slices blocks too."""
    threshold = question.threshold if settings.threshold is None else exact(settings.threshold)
    return replace(
        question,
        intended=question.intended if question.bound > threshold else None,
        subset=subset,
        threshold=threshold,
        severity=settings.severity if question.blocking else question.severity,
        looks=1,
        minimum=MIN_MATCHED,
    )


def _slices(comparison: Comparison) -> Iterator[tuple[str, str, Mask]]:
    """Each slice's name, value and members. One that holds every source would only repeat the whole."""
    sources = comparison.sources
    columns = {
        "label": [source.label or "" for source in sources],
        "length": _length_bands([sum(len(text.split()) for text in source.texts) for source in sources]),
        "dataset": [source.dataset for source in sources],
    } | {name: [source.slices[name] for source in sources] for name in comparison.policy.slice_columns}
    for name, column in columns.items():
        values = {value: at for at, value in enumerate(sorted(set(column)))}
        which = np.array([values[value] for value in column])
        if len(values) > 1 or name not in BUILT_IN_SLICES:
            for value, at in values.items():
                yield name, value or "(empty)", which == at


def _length_bands(words: Sequence[int]) -> list[str]:
    """Thirds of the corpus, as near as ties allow."""
    tops = np.unique(np.quantile(words, [1 / 3, 2 / 3, 1], method="inverted_cdf")).astype(int)
    names = [f"{low}-{top} words" for low, top in zip([min(words), *(tops[:-1] + 1)], tops, strict=True)]
    return [names[at] for at in np.searchsorted(tops, words)]
