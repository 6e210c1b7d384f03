"""Whether two runs can have come from the same model. `accept`, `explain` and the baseline's check all ask here."""

from collections.abc import Iterable, Iterator

from alteron.snapshot.results import Results
from alteron.task.output import Output


def side_by_side(part: Results, whole: Results) -> Iterator[tuple[Output, Output]]:
    """Yield each output in `part` with the output that `whole` has for the same input."""
    for some, every in (part.sources, whole.sources), (part.must_pass, whole.must_pass):
        by_id = {row.input_id: row for row in every}
        for row in some:
            yield row.output, by_id[row.input_id].output
    for mr_id, rows in part.pairs.items():
        for first, second in zip(rows, whole.pairs[mr_id][: len(rows)], strict=True):
            yield first.followup_output, second.followup_output


def count_changes(part: Results, whole: Results, noise: float | None = None) -> int:
    """Return how many of `part`'s answers `whole` gives differently, by the rule of `find_differing`.

    `whole` must cover every input of `part`.
    """
    return len(find_differing(side_by_side(part, whole), noise))


def find_differing(
    answers: Iterable[tuple[Output, Output]], noise: float | None = None, tolerance: float = 1e-3, slack: float = 0.05
) -> list[int]:
    """Return the positions of the pairs of outputs which show that two runs were not of the same model.

    Those are the pairs that differ in the label, or by `tolerance` in the score. A model that never repeats itself has
    a `noise`, the share of outcomes that a second run changed. Then only labels count, and only if more have changed
    than twice that share plus `slack`, the share that is left to chance.
    """
    pairs = list(answers)
    if noise is None:
        return [
            at
            for at, (first, second) in enumerate(pairs)
            if not (first.agrees_with(second, tolerance) or _tied(first, second, tolerance))
        ]
    changed = [at for at, (first, second) in enumerate(pairs) if not _has_label_of(first, second)]
    return changed if len(changed) > (2 * noise + slack) * len(pairs) else []


def _has_label_of(first: Output, second: Output) -> bool:
    """Tell whether two outputs give the same answer: for numbers, within a twentieth of their scale."""
    return first._replace(score=None).agrees_with(second._replace(score=None), 0.05)


def _tied(first: Output, second: Output, tolerance: float) -> bool:
    """Tell whether rounding may have tipped a tie between two labels: the scores agree, and are at most a half."""
    if first.score is None or second.score is None:
        return False
    return abs(first.score - second.score) < tolerance and max(first.score, second.score) < 0.5 + tolerance
