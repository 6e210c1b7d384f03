"""Telling whether two inputs reach a model as the same tokens."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Any

from alteron.task.inputs import Texts

Features = dict[str, list[int]]
"""One tokenised input: `input_ids`, and whatever else the model takes."""


def is_transformers(value: object, class_name: str) -> bool:
    """Tell whether a value is an instance of the named class of transformers, without importing transformers.

    If nothing has imported it, `value` cannot come from it.
    """
    transformers = sys.modules.get("transformers")
    return transformers is not None and isinstance(value, getattr(transformers, class_name))


def digest(tokens: object) -> bytes:
    """Return a 16-byte hash of a value's repr, which is the same in every process."""
    return blake2b(repr(tokens).encode(errors="surrogatepass"), digest_size=16).digest()


def longest_texts_first(inputs: Sequence[Texts]) -> list[Texts]:
    """Return inputs sorted by their number of characters, the longest first."""
    return sorted(inputs, key=lambda texts: -sum(map(len, texts)))


def encode(tokenizer: Any, inputs: Sequence[Texts], **options: object) -> list[Features]:
    """Run a transformers tokenizer on single texts or on sentence pairs, and return each input's features."""
    if not inputs:
        return []
    columns = tokenizer(*map(list, zip(*inputs)), verbose=False, **options)
    return [dict(zip(columns.keys(), row)) for row in zip(*columns.values())]


def token_digests(tokenizer: Any, inputs: Sequence[Texts]) -> list[bytes]:
    """Return a hash of each input's tokens, equal for inputs that the tokenizer cannot tell apart.

    `tokenizer` comes from transformers, or is any function from a text to its tokens.
    """
    if is_transformers(tokenizer, "PreTrainedTokenizerBase"):
        return [digest(features) for features in encode(tokenizer, inputs)]
    return [digest([_plain(tokenizer(text)) for text in texts]) for texts in inputs]


def _plain(tokens: Any) -> object:
    """Return tokens as nested lists, whose repr shows them all.

    Iterating a mapping would give only its keys, and printing a long array elides it.
    """
    if isinstance(tokens, Mapping):
        return [(key, _plain(value)) for key, value in tokens.items()]
    if hasattr(tokens, "tolist"):
        return tokens.tolist()
    if isinstance(tokens, Iterable) and not isinstance(tokens, str):
        return [_plain(token) for token in tokens]
    return str(tokens)
