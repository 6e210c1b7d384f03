"""Whether a text is the gate's own. A model that trains on those passes by memory."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import regex

from alteron.corpus.export import distinct_inputs
from alteron.corpus.store import Corpus
from alteron.task.inputs import Texts

_FEWEST_WORDS = 4  # a shorter text starts or ends another by chance
_BLANK = regex.compile(r"[\s\p{Cc}\p{Cf}]+")
_PUNCTUATION = regex.compile(r"\p{P}+")


def _key(texts: Texts) -> str:
    """Return an input's first text without case, spacing or punctuation, in one Unicode form.

    The second is ignored: NLI sets give one premise several hypotheses, and each gives the others away.
    """
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", texts[0]).casefold())
    visible = _BLANK.sub("", folded)
    return _PUNCTUATION.sub("", visible) or visible


def _shares_start(key: str, ordered: Sequence[str]) -> bool:
    """Tell whether the key starts with one of its neighbours in the sorted keys, or one of them starts with it."""
    at = bisect_left(ordered, key)
    return any(key.startswith(near) or near.startswith(key) for near in ordered[max(0, at - 1) : at + 1])


@dataclass(frozen=True)
class GateTexts:
    """An index of the gate's sources, must-pass examples and follow-ups, for keeping them out of training data.

    `texts in index` ignores case, spacing, punctuation, Unicode form, and the second text of a pair.
    """

    keys: frozenset[str]
    starts: Sequence[str]
    ends: Sequence[str]
    """The longer sources' keys, sorted: as they are, and backwards."""

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """Return the index of every input in a corpus."""
        sources = (*corpus.sources, *corpus.must_pass)
        long = [_key(source.texts) for source in sources if len(source.text.split()) >= _FEWEST_WORDS]
        return cls(frozenset(map(_key, distinct_inputs(corpus))), sorted(long), sorted(key[::-1] for key in long))

    def overlaps(self, texts: Texts) -> bool:
        """Tell whether an input is one of the gate's, or is the start or end of one of its sources, or the reverse.

        That happens when only one side joined a title to its text. It counts only if both have at least four words.
        """
        key, long = _key(texts), len(texts[0].split()) >= _FEWEST_WORDS
        return key in self.keys or (long and (_shares_start(key, self.starts) or _shares_start(key[::-1], self.ends)))

    def __contains__(self, texts: Texts) -> bool:
        return _key(texts) in self.keys
