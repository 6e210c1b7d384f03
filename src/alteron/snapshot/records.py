"""The rows of a snapshot's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, Field

from alteron.corpus.records import Pair

Score = Annotated[
    Annotated[float, Field(ge=0, le=1)] | None, BeforeValidator(lambda cell: None if cell == "" else cell)
]
"""Empty for a model that gives no confidence."""


@dataclass(frozen=True, slots=True)
class SourceResult:
    input_id: str
    dataset: str
    source_label: str
    prediction: str
    score: Score
    truncated: bool


@dataclass(frozen=True, slots=True)
class PairResult:
    mr_id: str
    input_id: str
    variant: str
    source_label: str
    source_prediction: str
    source_score: Score
    followup_prediction: str
    followup_score: Score
    mr_pass: bool
    """Under the default tolerance, for a reader of the file. A comparison judges the pair afresh."""
    fairness_flag: bool
    same_tokens: bool
    truncated: bool
    """Whether the follow-up was cut to the model's length limit."""


@dataclass(frozen=True)
class Results:
    """A snapshot's tables, in corpus order. Each relation's rows cover a prefix of its sources."""

    sources: Sequence[SourceResult]
    pairs: Mapping[str, Sequence[PairResult]]
    must_pass: Sequence[SourceResult] = ()


@dataclass(frozen=True)
class Request:
    """A part of a corpus to run."""

    sizes: Mapping[str, int]
    """How many of each relation's first sources."""
    sources: frozenset[int] = frozenset()
    """Further sources, by their position in the corpus."""


Row = TypeVar("Row", Pair, PairResult)


def first_sources(pairs: Sequence[Row], count: int) -> list[Row]:
    """Every variant of the first `count` sources."""
    return [pair for _, variants in islice(groupby(pairs, lambda pair: pair.input_id), count) for pair in variants]
