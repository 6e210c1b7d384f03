"""Examples on which any new failure blocks. They were chosen, not sampled, so no statistics apply."""

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import plain_finding
from alteron.compare.findings import ChangedSources, Finding
from alteron.compare.statistics import Counts, Mask
from alteron.errors import excerpt, listing
from alteron.snapshot.results import Results
from alteron.sources.source import Source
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
    # Fixing one example does not make up for breaking another.
    finding = plain_finding(MUST_PASS, "", counts, "hard-fail", "blocked" if counts.newly_failing else "passed")

    sentences = []
    for title, failing in ("newly fail", before & ~after), ("fail under both versions", ~before & ~after):
        quotes = [
            f"{_quoted(examples[at], comparison)} ({new.must_pass[at].prediction}, not {examples[at].label})"
            for at in np.flatnonzero(failing).tolist()
        ]
        if quotes:
            sentences.append(f"Must-pass examples that {title}: {listing(quotes, most=5)}.")
    return [finding], sentences


def _quoted(example: Source, comparison: Comparison) -> str:
    """Return an example's text in quotes, masked, or its id if the policy shows no text."""
    return example.input_id if comparison.policy.examples == "none" else excerpt(" / ".join(example.texts))


def changed_must_pass(old: Results, new: Results, comparison: Comparison) -> ChangedSources:
    """Return the must-pass examples that just one of the versions gets right."""
    changed = np.flatnonzero(_right(old, comparison) != _right(new, comparison)).tolist()
    return ChangedSources(MUST_PASS, "baseline", frozenset(new.must_pass[at].input_id for at in changed))


def _right(results: Results, comparison: Comparison) -> Mask:
    """Return which of the must-pass examples one version gets right."""
    return np.array([comparison.task.is_right(row.output, row.source_label) for row in results.must_pass], dtype=bool)
