"""Whether two runs can have come from the same model."""

from collections.abc import Iterable, Iterator

from alteron.snapshot.results import Results
from alteron.task.output import Output


def _side_by_side(part: Results, whole: Results) -> Iterator[tuple[Output, Output]]:
    for some, every in (part.sources, whole.sources), (part.must_pass, whole.must_pass):
        by_id = {row.input_id: row for row in every}
        for row in some:
            yield row.output, by_id[row.input_id].output
    for mr_id, rows in part.pairs.items():
        for first, second in zip(rows, whole.pairs[mr_id][: len(rows)], strict=True):
            yield first.followup_output, second.followup_output


def count_changes(part: Results, whole: Results, noise: float | None = None) -> int:
    """Return how many of `part`'s answers `whole` gives differently."""
    return count_differing(_side_by_side(part, whole), noise)


def count_differing(
    answers: Iterable[tuple[Output, Output]], noise: float | None = None, tolerance: float = 1e-3
) -> int:
    """Return how many of these pairs of answers differ, in the label or by `tolerance` in the score.

    A model that never repeats itself has a `noise`, the share of outcomes that a second run changed. Then only labels
    count, and only once they exceed twice that share and five in a hundred.
    """
    if noise is None:
        return sum(
            not (first.agrees_with(second, tolerance) or _tied(first, second, tolerance)) for first, second in answers
        )
    changed = [first.label != second.label for first, second in answers]
    return sum(changed) if sum(changed) > (2 * noise + 0.05) * len(changed) else 0


def _tied(first: Output, second: Output, tolerance: float) -> bool:
    """Rounding can tip a tie between two labels. That leaves the score as it was, and at no more than a half."""
    if first.score is None or second.score is None:
        return False
    return abs(first.score - second.score) < tolerance and max(first.score, second.score) < 0.5 + tolerance
