"""A model's tokenizer, for a backend that can show it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from alteron.models.backends.tokens import encode, is_transformers
from alteron.task.inputs import Texts


@dataclass(frozen=True)
class TokenizerView:
    """A view of a model's tokenizer: how it splits inputs, its unknown token, and where it cuts long ones."""

    split: Callable[[Sequence[Texts]], list[list[str]]]
    """Each input's tokens, special ones included, before any are cut off."""
    unknown: str | None = None
    limit: int | None = None
    """How many tokens the model is given, where that is known."""
    cuts_start: bool = False


@runtime_checkable
class ShowsTokens(Protocol):
    """A backend that may be able to show its tokenizer."""

    def reader(self) -> TokenizerView | None:
        """Return a view of the model's tokenizer, or None if it has none to show."""


def reader_of(tokenizer: Any, limit: int | None = None) -> TokenizerView:
    """Return a view of a tokenizer from transformers, or of any function from a text to its tokens."""
    if is_transformers(tokenizer, "PreTrainedTokenizerBase"):
        return TokenizerView(
            lambda inputs: [tokenizer.convert_ids_to_tokens(row["input_ids"]) for row in encode(tokenizer, inputs)],
            tokenizer.unk_token,
            limit,
            tokenizer.truncation_side == "left",
        )
    return TokenizerView(
        lambda inputs: [[token for text in texts for token in _names(tokenizer(text))] for texts in inputs]
    )


def _names(tokens: Any) -> list[str]:
    """Return whatever a tokenizer gave as one flat list of strings."""
    if isinstance(tokens, Mapping):
        return _names(tokens.get("input_ids", list(tokens.values())))
    tokens = getattr(tokens, "tokens", tokens)
    tokens = tokens.tolist() if hasattr(tokens, "tolist") else tokens
    if isinstance(tokens, str) or not hasattr(tokens, "__iter__"):
        return [str(tokens)]
    return [name for token in tokens for name in _names(token)]
