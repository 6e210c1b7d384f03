"""What the labelled data ties to a class, such as links to spam. Adding such a thing may rightly change an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from alteron.compare.statistics import binomial_tail
from alteron.compare.traits import NAMED, has_trait, words_in
from alteron.sources.source import Source
from alteron.task.inputs import Texts
from alteron.task.task import Task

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

    task: Task
    sources: Sequence[Source]
    _classes: dict[str, dict[str, float]] = field(default_factory=dict)

    def reason_for(self, source: Texts, followup: Texts, answer: str, least: float = 0) -> str | None:
        """Return a trait that the edit added and the data ties to `answer`, as in "links to spam". None if none is.

        More than `least` of the sources that have the trait must be of that class.
        """
        both = product(_added_traits(source, followup), sorted(self.task.classes_in(answer)))
        tied = (f"{trait} to {name}" for trait, name in both if self._classes_of(trait).get(name, 0) > max(0, least))
        return next(tied, None)

    def _classes_of(self, trait: str) -> dict[str, float]:
        """Return the classes in which a trait is four times as common as elsewhere, by more than chance.

        Each has its share of the sources with that trait.
        """
        if trait not in self._classes:
            sources = self.sources[:_MOST_SOURCES]
            with_trait = [source for source in sources if has_trait(trait, source.texts)]
            sizes, having, n = self._count(sources), self._count(with_trait), len(with_trait)
            self._classes[trait] = {
                label: inside / n
                for label, inside in having.items()
                if inside * (len(sources) - sizes[label]) >= _RATIO * (n - inside) * sizes[label]
                and binomial_tail(inside, n, sizes[label] / len(sources)) <= _ALPHA
            }
        return self._classes[trait]

    def _count(self, sources: Sequence[Source]) -> Counter[str]:
        return Counter(name for source in sources if source.label for name in self.task.classes_in(source.label))
