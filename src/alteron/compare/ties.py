"""What the labelled data ties to a class, such as links to spam. Adding such a thing may rightly change an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import regex

from alteron.compare.statistics import binomial_tail
from alteron.sources.source import Source
from alteron.task.inputs import Texts

_TRAITS = {
    "links": r"(?i)https?://|www\.|\w\.(?:com|org|net)\b",
    "e-mail addresses": r"\w@\w+\.\w",
    "handles": r"(?<!\w)@\w",
    "hashtags": r"(?<!\S)#\p{L}",
    "markup": r"(?i)</?[a-z][^<>]*>|&lt;",
    "amounts": r"\p{Sc} ?\d|\d ?\p{Sc}",
    "long numbers": r"\d(?:[ -]?\d){4}",
    "digits": r"\d",
    "emoji": r"\p{Emoji_Presentation}",
    "other scripts": r"(?!\p{Latin})\p{L}",
    "words in capitals": r"\b\p{Lu}{3,}\b",
    "exclamation marks": r"(?<!<)!",
    "question marks": r"\?(?!\w)",
    "line breaks": r"\n",
}
_WORD = regex.compile(r"\w+")
_MOST_WORDS = 3  # in an addition whose words are looked up: among many, one would be tied by chance
_MOST_SOURCES = 20_000
_RATIO = 4  # how many times as common a trait must be in its class as outside it
_ALPHA = 0.05


@cache
def _pattern(trait: str) -> regex.Pattern[str]:
    """Return the pattern of a trait that is named above, or of a word in quotes."""
    return regex.compile(_TRAITS.get(trait) or rf"(?i)(?<!\w){regex.escape(trait[1:-1])}(?!\w)")


def _has(trait: str, texts: Texts) -> bool:
    return any(map(_pattern(trait).search, texts))


def _added_traits(source: Texts, followup: Texts) -> list[str]:
    """Return the traits that a follow-up has and its source lacks: a few words, each in quotes, and the named ones."""
    before, after = ({*_WORD.findall(" ".join(texts).lower())} for texts in (source, followup))
    words = sorted(f"'{word}'" for word in after - before)
    named = [trait for trait in _TRAITS if _has(trait, followup) and not _has(trait, source)]
    return named + (words if len(words) <= _MOST_WORDS else [])


@dataclass
class Ties:
    """The labelled sources, in which to look up whether a trait belongs to a class."""

    sources: Sequence[Source]
    _classes: dict[str, set[str]] = field(default_factory=dict)

    def reason_for(self, source: Texts, followup: Texts, answer: str) -> str | None:
        """Return a trait that the edit added and the data ties to `answer`, as in "links to spam". None if none is."""
        tied = (trait for trait in _added_traits(source, followup) if answer in self._classes_of(trait))
        return next((f"{trait} to {answer}" for trait in tied), None)

    def _classes_of(self, trait: str) -> set[str]:
        """Return the classes in which a trait is four times as common as elsewhere, by more than chance."""
        if trait not in self._classes:
            sources = self.sources[:_MOST_SOURCES]
            sizes = Counter(source.label for source in sources)
            having = Counter(source.label for source in sources if _has(trait, source.texts))
            self._classes[trait] = {
                label
                for label, inside in having.items()
                if label is not None
                and inside * (len(sources) - sizes[label]) >= _RATIO * (having.total() - inside) * sizes[label]
                and binomial_tail(inside, having.total(), sizes[label] / len(sources)) <= _ALPHA
            }
        return self._classes[trait]
