"""Whether a text is the gate's own. A model that trains on those passes by memory."""

import unicodedata
from dataclasses import dataclass
from typing import Self

import regex

from alteron.corpus.inputs import distinct_inputs
from alteron.corpus.store import Corpus
from alteron.sources.source import Texts

_BLANK = regex.compile(r"[\s\p{Cc}\p{Cf}]+")
_PUNCTUATION = regex.compile(r"\p{P}+")


def _key(texts: Texts) -> str:
    """Of the first text alone: NLI sets give one premise several hypotheses, and each gives the others away."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", texts[0]).casefold())
    visible = _BLANK.sub("", folded)
    return _PUNCTUATION.sub("", visible) or visible


@dataclass(frozen=True)
class GateTexts:
    """The sources, must-pass examples and follow-ups, whatever their case, spacing, punctuation or Unicode form."""

    keys: frozenset[str]

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        return cls(frozenset(map(_key, distinct_inputs(corpus))))

    def __contains__(self, texts: Texts) -> bool:
        return _key(texts) in self.keys
