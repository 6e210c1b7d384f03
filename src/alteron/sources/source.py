"""A labelled example, as the rest of the library sees it."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

Texts = tuple[str, ...]
"""One input to a model: a single text, or a premise and a hypothesis."""

Tokenize = Callable[[Sequence[Texts]], Sequence[Hashable]]
"""Gives equal values for inputs that a tokenizer cannot tell apart."""

NO_ANSWER = "(no answer)"
"""Stands for a model's answer that is none of the labels. It is wrong, and fails every relation."""

NLI_LABELS = ("contradiction", "entailment", "neutral")

INVISIBLE = dict.fromkeys([0xFEFF, 0x200B])  # joining two files leaves a byte order mark in the middle
_WHOLE_NUMBER = re.compile(r"(-?\d+)(\.0+)?(e\+00)?")  # as pandas and NumPy write integers


def label_name(label: object) -> str:
    """The form in which labels are compared: by name, ignoring case and outer spaces, and with 1.0 as 1."""
    name = unicodedata.normalize("NFKC", str(label)).translate(INVISIBLE).strip().casefold()
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(name)) else name


def as_texts(text: str, text_pair: str) -> Texts:
    return (text, text_pair) if text_pair else (text,)


@dataclass(frozen=True, slots=True)
class Source:
    input_id: str
    dataset: str
    label: str
    text: str
    text_pair: str = ""
    slices: Mapping[str, str] = field(default_factory=dict, metadata={"prefix": "slice_"})

    @property
    def texts(self) -> Texts:
        return as_texts(self.text, self.text_pair)


@dataclass(frozen=True, slots=True)
class Dropped:
    """A row that cannot serve as a source."""

    source: Source
    reason: str
