"""Judging how a model is served: whether it repeats its answers, and keeps them in a batch."""

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import WHEN_FLAGGED, DropTest, plain_finding, run_tests
from alteron.compare.findings import Finding
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts, as_fraction
from alteron.snapshot.results import Serving
from alteron.task.metrics import BATCHING, REPEATABILITY
from alteron.task.output import Output


def judge_serving(
    old: Serving, new: Serving, paired: PairedAnswers, comparison: Comparison
) -> tuple[list[Finding], list[str]]:
    """Return a finding and a sentence if the candidate has turned random, and if its answers depend on the batch."""
    findings: list[Finding] = []
    sentences: list[str] = []
    if not comparison.policy.require_evidence:
        return findings, sentences
    if new.is_random and not old.is_random and new.n_changed:
        findings.append(_repeatability(new, comparison))
        sentences.append(
            f"Asked {new.n_asked_again:,} inputs again, the new version changed {new.n_changed:,} answers. The old one "
            "repeated itself. Look for dropout or sampling that was left on."
        )
    if new.in_batches:
        findings.append(row := _batching(old, new, paired, comparison))
        if row.flagged:
            sentences.append(
                f"In batches, the new version loses {row.newly_failing:,} of {row.n:,} answers that it gets right one "
                "at a time. Look at its padding, and at the order of its results."
            )
    return findings, sentences


def _repeatability(new: Serving, comparison: Comparison) -> Finding:
    """Return the finding on a candidate that changed answers where the baseline changed none. It needs no test."""
    severity = comparison.policy.guards.serving.severity
    counts = Counts(new.n_asked_again, new.n_asked_again, new.n_changed, 0)
    return plain_finding(REPEATABILITY, "", counts, severity, WHEN_FLAGGED[severity])


def _batching(old: Serving, new: Serving, paired: PairedAnswers, comparison: Comparison) -> Finding:
    """Return the finding on how many of the sources that both versions get right alone stay right in a batch."""
    settings, ids = comparison.policy.guards.serving, []
    for input_id in new.in_batches:
        at = comparison.positions[input_id]
        answers = (Output(answer, None) for answer in paired.answers_at(at))
        is_run = paired.covers(np.array([at])) and comparison.counted[at]
        if is_run and comparison.task.is_matched(comparison.sources[at].label, *answers):
            ids.append(input_id)
    stays_old, stays_new = (np.array([each.in_batches.get(name, True) for name in ids], bool) for each in (old, new))
    counts, threshold = Counts.of(stays_old, stays_new), as_fraction(settings.threshold)
    test = DropTest(measure=BATCHING, counts=counts, threshold=threshold, severity=settings.severity)
    return run_tests([test], require_evidence=True)[0]
