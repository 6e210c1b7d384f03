"""What each kind of model must provide."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from alteron.sources.source import Texts


@dataclass(frozen=True, slots=True)
class Prediction:
    label: str
    score: float
    """The confidence in `label`."""
    tokens: Hashable | None = None
    """Equal for inputs that the tokenizer cannot tell apart; None where the tokenizer is not known."""
    truncated: bool = False


class Backend(Protocol):
    def predict(self, inputs: Sequence[Texts]) -> Iterator[tuple[Texts, Prediction]]:
        """Yield each of the distinct inputs with its prediction, in any order, as soon as it is known."""
        ...
