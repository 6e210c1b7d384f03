"""One input to a model, and the names of its fields."""

from __future__ import annotations

Texts = tuple[str, ...]
"""One input to a model: a single text, or two."""

SINGLE = ("text",)
PAIR = ("premise", "hypothesis")
TEXT_PAIR = ("text", "text_pair")


def as_texts(text: str, text_pair: str) -> Texts:
    """Return the input that a table's two text cells hold. An empty second cell means a single text."""
    return (text, text_pair) if text_pair else (text,)
