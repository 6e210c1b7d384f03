"""Classes that one version has and the other lacks, or that neither has. None of this needs statistics."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import WHEN_FLAGGED, plain_finding
from alteron.compare.findings import Finding, Status
from alteron.compare.guards.sample import GuardSample, is_beyond_baseline, is_certainly_new
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts
from alteron.errors import listing
from alteron.task.labels import is_neutral
from alteron.task.metrics import MISSING_CLASS, NEW_CLASS, UNKNOWN_CLASS

_FEWEST = 5  # examples from which to tell that a class is not learnt, or is merged
_LEARNT = 0.1  # recall
_MERGED = 0.75


def judge_label_changes(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> Iterator[Finding]:
    """Yield a finding on each class that is new, that the candidate has lost, or that only the data has."""
    positions = sample.topped_up
    for number, label in enumerate(paired.labels[:-1]):
        counts = paired.count_right(positions[comparison.gold[positions] == number])
        is_lacking = bool(paired.new.listed) and label not in paired.new.listed
        status: Status
        if label in sample.new_classes:
            measure, status = (
                NEW_CLASS,
                status_of_new_class(counts, is_lacking, is_certainly_new(label, paired, comparison)),
            )
        elif is_lacking and (label in paired.old.listed or number in paired.old.classes[positions]):
            measure, status = MISSING_CLASS, "intended" if comparison.intended_for_class(label) else "blocked"
        elif counts.n and is_beyond_baseline(label, positions, paired, comparison):
            # It may be new, and left out of training. Two polarities are commonly tested on three, though.
            is_in_doubt = is_lacking and bool(paired.old.listed) and not is_neutral(label)
            measure, status = UNKNOWN_CLASS, "no-verdict" if is_in_doubt else "warning"
        else:
            continue
        yield label_finding(measure, label, counts, status, comparison)


def label_finding(measure: str, label: str, counts: Counts, status: Status, comparison: Comparison) -> Finding:
    """Return the finding on a class that came or went, at the severity of the guard on recall."""
    severity = comparison.policy.guards.class_recall.severity
    if severity != "hard-fail" and status in ("blocked", "no-verdict"):
        status = WHEN_FLAGGED[severity]
    return plain_finding(measure, label, counts, severity, status)


def status_of_new_class(counts: Counts, is_lacking: bool, is_certain: bool) -> Status:
    """Return a new class's status. It blocks if the candidate cannot give it, or misses nine in ten of its examples."""
    if is_lacking:
        return "blocked"
    if not counts.n:
        return "insufficient"
    if counts.passing_new >= _LEARNT * counts.n:
        return "passed"
    if not is_certain:
        return "warning"
    return "blocked" if counts.n >= _FEWEST else "no-verdict"


def how_to_declare(rows: Sequence[Finding], paired: PairedAnswers, positions: Indices) -> Iterator[str]:
    """Yield the line that declares the classes which the candidate lacks as retired or, where that fits, as merged."""
    lacking = [row.subset for row in rows if row.measure != NEW_CLASS and row.status in ("blocked", "no-verdict")]
    if targets := {label: _merged_into(label, paired, positions) or "-" for label in lacking}:
        meanings = (
            f"{label} is {'dropped' if target == '-' else f'now {target}'}" for label, target in targets.items()
        )
        flag = shlex.join(["--labels", *map("=".join, targets.items())])
        yield f"If {listing(meanings, most=3)}, declare that with {flag}, or under corpus.labels in params.yaml."


def _merged_into(label: str, paired: PairedAnswers, positions: Indices) -> str | None:
    """Return the class that the candidate gives to nearly all that the baseline gave this one, if there is one."""
    given = positions[paired.old.classes[positions] == paired.labels.index(label)]
    for number, n in Counter(paired.new.classes[given].tolist()).most_common(1):
        if n >= max(_FEWEST, _MERGED * len(given)) and paired.labels[number] in paired.new.listed:
            return paired.labels[int(number)]
    return None
