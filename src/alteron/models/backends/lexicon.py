"""A model's vocabulary with what it has learnt of each entry, for a backend that can show those."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

_WIDTH = 64  # numbers an entry. A random projection to so few keeps distances to within about a tenth.


class Lexicon(NamedTuple):
    """A model's tokens or features, each with a short vector if its weights are open."""

    entries: list[str]
    vectors: bytes = b""
    """A row of float32 for each entry. They are bytes, since the two processes may have different NumPys."""


@runtime_checkable
class ShowsLexicon(Protocol):
    """A backend that may be able to show its vocabulary."""

    def lexicon(self) -> Lexicon | None:
        """Return the model's vocabulary, or None if it has none to show."""


def with_weights(entries: Sequence[str], weights: Any) -> Lexicon:
    """Return a lexicon from an array with a row for each entry, such as embeddings or coefficients."""
    import numpy as np

    rows = np.asarray(weights, dtype=np.float32)
    if rows.shape[1] > _WIDTH:
        rows = rows @ np.random.RandomState(0).standard_normal((rows.shape[1], _WIDTH)).astype(np.float32)
    return Lexicon(list(entries), rows.astype("<f4").tobytes())


def vocabulary_of(tokenizer: Any) -> list[str]:
    """Return a tokenizer's entries in the order of their ids. There are none if it is a plain function."""
    ids = tokenizer.get_vocab() if hasattr(tokenizer, "get_vocab") else {}
    return sorted(ids, key=ids.__getitem__)
