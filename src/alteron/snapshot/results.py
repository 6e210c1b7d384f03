"""The rows of a snapshot's tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Annotated, TypeVar

from pydantic import Field

from alteron.corpus.records import Pair
from alteron.task.output import Output

Score = Annotated[float, Field(ge=0, le=1)] | None
"""Empty for a model that gives no confidence."""


@dataclass(frozen=True, slots=True)
class SourceResult:
    """One version's answer to one unedited source: a row of a snapshot's table of sources or must-pass examples."""

    input_id: str
    dataset: str
    source_label: str | None
    prediction: str
    score: Score
    truncated: bool

    @property
    def output(self) -> Output:
        """The version's label and score for the source."""
        return Output(self.prediction, self.score)


@dataclass(frozen=True, slots=True)
class PairResult:
    """One version's answers to a source and to one of its follow-ups: a row of a relation's table in a snapshot."""

    mr_id: str
    input_id: str
    variant: str
    source_label: str | None
    source_prediction: str
    source_score: Score
    followup_prediction: str
    followup_score: Score
    mr_pass: bool
    """Under the default tolerance, for a reader of the file. A comparison judges the pair afresh."""
    fairness_flag: bool
    same_tokens: bool
    """Whether this version's tokenizer reads the two inputs alike, and its answers to them agree."""
    truncated: bool
    """Whether the follow-up was cut to the model's length limit."""

    @property
    def source_output(self) -> Output:
        """The version's label and score for the source."""
        return Output(self.source_prediction, self.source_score)

    @property
    def followup_output(self) -> Output:
        """The version's label and score for the follow-up."""
        return Output(self.followup_prediction, self.followup_score)


@dataclass(frozen=True)
class Serving:
    """How a version's answers vary from one call to the next."""

    is_random: bool = False
    n_asked_again: int = 0
    n_changed: int = 0
    """Of those, how many got another label, or a score that differs by more than rounding could explain."""
    in_batches: Mapping[str, bool] = field(default_factory=dict)
    """If its answers depend on the batch: for some sources that it gets right alone, whether it does so in a batch."""


@dataclass(frozen=True)
class Results:
    """A snapshot's tables, in corpus order. Each relation's rows cover a prefix of its sources."""

    sources: Sequence[SourceResult]
    pairs: Mapping[str, Sequence[PairResult]]
    must_pass: Sequence[SourceResult] = ()
    serving: Serving = Serving()
    labels: Sequence[str] = ()
    """Every label that the model can give, under the data's names. Empty if that is not known."""


@dataclass(frozen=True)
class SampleRequest:
    """A part of a corpus to run."""

    sizes: Mapping[str, int]
    """How many of each relation's first sources."""
    sources: frozenset[int] = frozenset()
    """Further sources, by their position in the corpus."""


_Row = TypeVar("_Row", Pair, PairResult)


def between_sources(pairs: Iterable[_Row], start: int, stop: int) -> Iterator[_Row]:
    """Yield every pair of the sources from number `start`, counted from 0, up to but not including `stop`."""
    return chain.from_iterable(variants for _, variants in islice(groupby(pairs, attrgetter("input_id")), start, stop))


def first_sources(pairs: Iterable[_Row], count: int) -> list[_Row]:
    """Return every pair of the first `count` sources. A source may have several, one for each variant."""
    return list(between_sources(pairs, 0, count))
