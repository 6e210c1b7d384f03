"""What the labelled data ties to a class, such as links to spam. Adding such a thing may rightly change an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from alteron.compare.statistics import binomial_tail
from alteron.compare.traits import NAMED, has_trait, words_in
from alteron.sources.source import Source
from alteron.task.inputs import Texts

_MOST_WORDS = 3  # in an addition whose words are looked up: among many, one would be tied by chance
_MOST_SOURCES = 20_000
_RATIO = 4  # how many times as common a trait must be in its class as outside it
_ALPHA = 0.05


def _added_traits(source: Texts, followup: Texts) -> list[str]:
    """Return the traits that a follow-up has and its source lacks: a few words, each in quotes, and the named ones."""
    words = sorted(words_in(followup) - words_in(source))
    named = [trait for trait in NAMED if has_trait(trait, followup) and not has_trait(trait, source)]
    return named + (words if len(words) <= _MOST_WORDS else [])


@dataclass
class Ties:
    """The labelled sources, in which to look up whether a trait belongs to a class."""

    sources: Sequence[Source]
    _classes: dict[str, dict[str, float]] = field(default_factory=dict)

    def reason_for(self, source: Texts, followup: Texts, answer: str, least: float = 0) -> str | None:
        """Return a trait that the edit added and the data ties to `answer`, as in "links to spam". None if none is.

        More than `least` of the sources that have the trait must be of that class.
        """
        traits = _added_traits(source, followup)
        tied = (trait for trait in traits if self._classes_of(trait).get(answer, 0) > max(0, least))
        return next((f"{trait} to {answer}" for trait in tied), None)

    def _classes_of(self, trait: str) -> dict[str, float]:
        """Return the classes in which a trait is four times as common as elsewhere, by more than chance.

        Each has its share of the sources with that trait.
        """
        if trait not in self._classes:
            sources = self.sources[:_MOST_SOURCES]
            sizes = Counter(source.label for source in sources)
            having = Counter(source.label for source in sources if has_trait(trait, source.texts))
            self._classes[trait] = {
                label: inside / having.total()
                for label, inside in having.items()
                if label is not None
                and inside * (len(sources) - sizes[label]) >= _RATIO * (having.total() - inside) * sizes[label]
                and binomial_tail(inside, having.total(), sizes[label] / len(sources)) <= _ALPHA
            }
        return self._classes[trait]
