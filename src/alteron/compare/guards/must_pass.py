"""Examples on which any new failure blocks. They were chosen, not sampled, so no statistics apply."""

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import plain_finding
from alteron.compare.findings import ChangedSources, Finding
from alteron.compare.statistics import Counts, Mask
from alteron.errors import excerpt, listing
from alteron.masking import mask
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
    before, after = _passing(old, new, comparison)
    counts = Counts.of(before, after)
    # Fixing one example does not make up for breaking another.
    finding = plain_finding(MUST_PASS, "", counts, "hard-fail", "blocked" if counts.newly_failing else "passed")

    sentences = []
    for title, failing in ("newly fail", before & ~after), ("fail under both versions", ~before & ~after):
        positions = np.flatnonzero(failing).tolist()
        quotes = [_quoted(examples[at], new.must_pass[at].prediction, comparison) for at in positions]
        if quotes:
            sentences.append(f"Must-pass examples that {title}: {listing(quotes, most=5)}.")
    return [finding], sentences


def _quoted(example: Source, answer: str, comparison: Comparison) -> str:
    """Return an example's text in quotes, masked, or its id if the policy shows no text, with its answer and label."""
    is_shown = comparison.policy.examples != "none"
    text = mask(example.text) if is_shown else ""
    given, wanted = (comparison.task.show(each, text) for each in (answer, example.label or ""))
    return f"{excerpt(' / '.join(example.texts)) if is_shown else example.input_id} ({given}, not {wanted})"


def changed_must_pass(old: Results, new: Results, comparison: Comparison) -> ChangedSources:
    """Return the must-pass examples that just one of the versions passes."""
    changed = np.flatnonzero(np.not_equal(*_passing(old, new, comparison))).tolist()
    return ChangedSources(MUST_PASS, "baseline", frozenset(new.must_pass[at].input_id for at in changed))


def _passing(old: Results, new: Results, comparison: Comparison) -> tuple[Mask, Mask]:
    """Return which examples the baseline passes, and which the candidate. To have had what is now lost is to pass."""
    task, rows = comparison.task, list(zip(old.must_pass, new.must_pass, strict=True))
    broken = np.array([task.newly_fails(was.output, now.output, now.source_label) for was, now in rows], dtype=bool)
    before, after = (
        np.array([task.is_right(row.output, row.source_label) for row in each.must_pass], dtype=bool)
        for each in (old, new)
    )
    return before | broken, after & ~broken
