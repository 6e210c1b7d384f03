"""The step at which a source can lose its pair."""

from typing import Literal

Step = Literal["read", "transform", "validate", "error", "struck", "tokenizer"]
