"""What a reader should know about the evidence behind a verdict."""

from collections.abc import Iterator, Sequence
from datetime import date

from alteron.compare.comparison import Comparison
from alteron.compare.findings import RelationFinding
from alteron.config.policy import MIN_MATCHED, IntendedChange
from alteron.config.schema import ENGLISH
from alteron.errors import listing
from alteron.snapshot.store import SnapshotManifest
from alteron.task.metrics import ACCURACY
from alteron.task.task import Task

_WEAK = 2 / 3  # a pass rate; a guess between two classes reaches 1/2
_WEAK_IF_SCREENED = 1 / 2  # on 30 sources, only a rate this low is surely weak


def notes_on_snapshots(old: SnapshotManifest, new: SnapshotManifest, task: Task) -> Iterator[str]:
    """Yield notes on how the two snapshots were made: a recomputed baseline, changed libraries, one model twice.

    Then, for each model, any truncated inputs, answers that are no label, lack of confidence, and unstable answers.
    """
    if old.recomputed:
        yield "The baseline's snapshot was recomputed, not restored."
    shared = sorted(old.libraries.keys() & new.libraries.keys())
    if changed := [name for name in shared if old.libraries[name] != new.libraries[name]]:
        moves = listing(f"{name} {old.libraries[name]} to {new.libraries[name]}" for name in changed)
        yield f"Libraries changed since the baseline's snapshot: {moves}."
    environments = {old.provenance.environment, new.provenance.environment} - {None}
    if old.model_fingerprint == new.model_fingerprint and len(environments) < 2 and not changed:
        yield "The baseline and the candidate are the same files, or the same object."
    for manifest in old, new:
        yield from _on_model(manifest, task)


def _on_model(manifest: SnapshotManifest, task: Task) -> Iterator[str]:
    version = manifest.model_version
    if manifest.n_truncated:
        yield f"{version} cut {manifest.n_truncated:,} of its inputs to its length limit."
    if manifest.n_unanswered:
        yield f"{version} gave {manifest.n_unanswered:,} answers that are none of the labels. They count as wrong."
    if task.gives_one_class and not manifest.has_confidence:
        yield f"{version} gives no confidence, so every relation is judged on the label alone, for both versions."
    if manifest.stability == "batch-dependent":
        how = "so it ran one input at a time" if manifest.batch_size == 1 else "and force_batching kept it in batches"
        yield f"{version}'s answers depend on the batch, {how}."
    if manifest.stability == "random":
        changed = manifest.self_disagreement.get(ACCURACY, 0)
        yield f"{version} is random: a second run changed {changed:.1%} of its labels. Noise is that share for pairs."


def notes_on_relations(relations: Sequence[RelationFinding]) -> Iterator[str]:
    """Yield one note that names the relations which did not fall but which both versions pass under 2/3 of the time.

    A gate on change lets through a weakness that the baseline has too. With no such relation, there is no note.
    """
    let_through = (row for row in relations if row.status in ("passed", "undecided") and row.n >= MIN_MATCHED)
    weak = [
        f"{row.measure} (pass rates {row.rate_old:.2f} and {row.rate_new:.2f})"
        for row in let_through
        if max(row.rate_old or 0, row.rate_new or 0) < (_WEAK_IF_SCREENED if row.is_unmoved else _WEAK)
    ]
    if weak:
        yield f"Both versions often fail {listing(weak, most=6)}. This gate judges only the change."


def notes_on_corpus(comparison: Comparison, language: str) -> Iterator[str]:
    """Yield notes on what limits the corpus: a language other than English, near-duplicates, and struck pairs.

    Also on each relation that replaces a built-in one, raised errors, or can block but skipped too many sources.
    """
    if language != ENGLISH:
        yield f"The language is {language}, so no relation that is written for English ran."
    if copies := len(comparison.sources) - int(comparison.counted.sum()):
        yield f"{copies:,} of {len(comparison.sources):,} sources nearly repeat an earlier one, and do not count again."
    if struck := [f"{mr_id} {info.n_struck:,}" for mr_id, info in comparison.relations.items() if info.n_struck]:
        yield f"Pairs that reviewers struck out: {listing(struck)}."
    for mr_id, info in comparison.relations.items():
        if info.replaces_built_in:
            yield f"{mr_id} is this project's relation, which replaces the built-in one of that name."
        if info.n_errors:
            yield f"{mr_id} raised an error on {info.n_errors} of the sources, which got no pair."
        if comparison.severity(mr_id) == "hard-fail" and info.n_sources < MIN_MATCHED and info.n_skipped:
            yield (
                f"{mr_id} has pairs for {info.n_sources} of {len(comparison.sources):,} sources. "
                f"Its commonest reason to skip: {info.main_skip_reason}."
            )


def notes_on_intended(changes: Sequence[IntendedChange], candidate: str, today: date) -> Iterator[str]:
    """Yield a note on each intended change: the fall that it allows, or that it expired or is for another version."""
    for change in changes:
        subject = change.relation or f"the recall of {change.label}"
        if change.in_force(candidate, today):
            yield f"Intended: {subject} may fall by up to {change.max_drop:g}. Reason: {change.reason}"
        elif change.expired(today):
            yield f"The intended change to {subject} expired on {change.until}, and no longer applies."
        else:
            yield f"The intended change to {subject} is for {change.candidate}, and does not apply to {candidate}."
