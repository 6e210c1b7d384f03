"""Accuracy and each relation again, on parts of the data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import DropTest, run_tests
from alteron.compare.findings import Finding
from alteron.compare.guards.accuracy import overall_tests
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.measures.judge import slice_tests
from alteron.compare.relations import RelationSample, relation_tests
from alteron.compare.statistics import Counts, Mask, as_fraction
from alteron.config.policy import BUILT_IN_SLICES, MIN_MATCHED, SliceSettings
from alteron.masking import mask


def judge_slices(
    paired: PairedAnswers, samples: Mapping[str, RelationSample], guards: GuardSample | None, comparison: Comparison
) -> list[Finding]:
    """Return findings on accuracy and on each applicable relation, within each slice of the sources.

    The sources are sliced by label, length, dataset and the policy's own columns. Accuracy is left out without
    `guards`.
    """
    relations = [test for test in relation_tests(paired, samples, comparison).values() if test.applicable]
    accuracy = overall_tests(paired, guards, comparison)[0] if guards and comparison.task.gives_one_class else None
    tests = []
    for name, value, members in _slices(comparison):
        subset, settings = f"{name}={value}", comparison.policy.slices.get(name, SliceSettings())
        if guards and accuracy:
            positions = guards.prefix[(members & guards.is_compared)[guards.prefix]]
            tests.append(_on_slice(accuracy, paired.count_right(positions), subset, settings))
        elif guards:
            own = slice_tests(guards.prefix[members[guards.prefix]], paired, guards, comparison)
            tests += [_on_slice(test, test.counts, subset, settings) for test in own]
        for whole in relations:
            outcomes = paired.relations[whole.measure][: samples[whole.measure].size]
            tests.append(_on_slice(whole, outcomes[members[outcomes.positions]].counts, subset, settings))
    return run_tests(tests, comparison.policy.require_evidence)


def _on_slice(test: DropTest, counts: Counts, subset: str, settings: SliceSettings) -> DropTest:
    """Return a test narrowed to one slice. It blocks only if the slice is set to, and the whole test blocks too."""
    threshold = test.threshold if settings.threshold is None else as_fraction(settings.threshold)
    return replace(
        test,
        intended=test.intended if test.bound > threshold else None,
        subset=subset,
        counts=counts,
        threshold=threshold,
        severity=settings.severity if test.blocking else test.severity,
        looks=1,
        gross=test.gross if counts.n >= MIN_MATCHED else None,
        minimum=MIN_MATCHED,
    )


def _slices(comparison: Comparison) -> Iterator[tuple[str, str, Mask]]:
    """Yield each slice's column, value and members. A built-in column with one value would only repeat the whole."""
    sources = comparison.sources
    columns = {
        "label": [(comparison.task.gives_one_class and source.label) or "" for source in sources],
        "length": _length_bands([sum(len(text.split()) for text in source.texts) for source in sources]),
        "dataset": [source.dataset for source in sources],
    } | {name: [source.slices[name] for source in sources] for name in comparison.policy.slice_columns}
    for name, column in columns.items():
        values = {value: at for at, value in enumerate(sorted(set(column)))}
        which = np.array([values[value] for value in column])
        if len(values) > 1 or name not in BUILT_IN_SLICES:
            is_private = name not in BUILT_IN_SLICES and comparison.policy.examples != "full"
            for value, at in values.items():
                shown = f"{mask(value)} ({at + 1})" if is_private and mask(value) != value else value
                yield name, shown or "(empty)", which == at


def _length_bands(words: Sequence[int]) -> list[str]:
    """Return the band of each word count, such as "5-12 words". The bands are thirds, as near as ties allow."""
    tops = np.unique(np.quantile(words, [1 / 3, 2 / 3, 1], method="inverted_cdf")).astype(int)
    names = [f"{low}-{top} words" for low, top in zip([min(words), *(tops[:-1] + 1)], tops, strict=True)]
    return [names[at] for at in np.searchsorted(tops, words)]
