"""Whether two runs can have come from the same model."""

from alteron.models.backend import Prediction
from alteron.snapshot.records import Results

_Key = tuple[str, ...]


def _answers(results: Results) -> dict[_Key, Prediction]:
    answers: dict[_Key, Prediction] = {}
    for table, sources in ("sources", results.sources), ("must_pass", results.must_pass):
        answers |= {(table, row.input_id): Prediction(row.prediction, row.score) for row in sources}
    for mr_id, rows in results.pairs.items():
        answers |= {(mr_id, r.input_id, r.variant): Prediction(r.followup_prediction, r.followup_score) for r in rows}
    return answers


def count_changes(part: Results, whole: Results, noise: float | None = None) -> int:
    """How many of `part`'s answers `whole` gives differently.

    A model that never repeats itself has a `noise`, the share of outcomes that a second run changed. Then only labels
    count, and only once they exceed twice that share and five in a hundred.
    """
    before, after = _answers(part), _answers(whole)
    if noise is None:
        return sum(not _same(answer, after[key]) for key, answer in before.items())
    changed = sum(answer.label != after[key].label for key, answer in before.items())
    return changed if changed > (2 * noise + 0.05) * len(before) else 0


def _same(first: Prediction, second: Prediction) -> bool:
    """Another batch can tip a tie between two labels, which leaves the score at a half."""
    return first.agrees_with(second) or first.score == second.score == 0.5
