"""A labelled example, as the rest of the library sees it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from alteron.task.inputs import Texts, as_texts

Tokenize = Callable[[Sequence[Texts]], Sequence[Hashable]]
"""Gives equal values for inputs that a tokenizer cannot tell apart."""


@dataclass(frozen=True, slots=True)
class Source:
    input_id: str
    dataset: str
    label: str | None
    """The right answer, if it is known."""
    text: str
    text_pair: str = ""
    slices: Mapping[str, str] = field(default_factory=dict, metadata={"prefix": "slice_"})

    @property
    def texts(self) -> Texts:
        return as_texts(self.text, self.text_pair)


@dataclass(frozen=True, slots=True)
class DroppedRow:
    """A row that cannot serve as a source."""

    source: Source
    reason: str
