"""Examples on which any new failure blocks. They were chosen, not sampled, so no statistics apply."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import DropTest, run_tests
from alteron.compare.findings import ChangedSources, Finding
from alteron.compare.statistics import Counts, Mask
from alteron.errors import excerpt, listing
from alteron.snapshot.results import Results
from alteron.task.metrics import MUST_PASS


def judge_must_pass(old: Results, new: Results, comparison: Comparison) -> tuple[list[Finding], list[str]]:
    """Return the must-pass finding in a list, and sentences that quote the examples which the candidate fails.

    The finding is blocked if any example newly fails. Both lists are empty if there are no examples.
    """
    examples = comparison.must_pass
    if not examples:
        return [], []
    before, after = _right(old, comparison), _right(new, comparison)
    counts = Counts.of(before, after)
    test = DropTest(measure=MUST_PASS, counts=counts, threshold=Fraction(0), severity="hard-fail")
    [finding] = run_tests([test], require_evidence=False)
    broken = counts.newly_failing > 0  # fixing one example does not make up for breaking another
    finding = replace(finding, flagged=broken, status="blocked" if broken else "passed")
    finding = replace(finding, delta_low=None, delta_high=None, p_value=None, detectable_drop=None)

    sentences = []
    for title, failing in ("newly fail", before & ~after), ("fail under both versions", ~before & ~after):
        quotes = [
            f"{excerpt(' / '.join(examples[at].texts))} ({new.must_pass[at].prediction}, not {examples[at].label})"
            for at in np.flatnonzero(failing).tolist()
        ]
        if quotes:
            sentences.append(f"Must-pass examples that {title}: {listing(quotes, most=5)}.")
    return [finding], sentences


def changed_must_pass(old: Results, new: Results, comparison: Comparison) -> ChangedSources:
    """Return the must-pass examples that just one of the versions gets right."""
    changed = np.flatnonzero(_right(old, comparison) != _right(new, comparison)).tolist()
    return ChangedSources(MUST_PASS, "baseline", frozenset(new.must_pass[at].input_id for at in changed))


def _right(results: Results, comparison: Comparison) -> Mask:
    """Return which of the must-pass examples one version gets right."""
    return np.array([comparison.task.is_right(row.output, row.source_label) for row in results.must_pass], dtype=bool)
