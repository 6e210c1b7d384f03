"""What an explanation holds. These are the records of explain.json."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import PlainSerializer

from alteron.compare.findings import Against
from alteron.relations.interface import Edit
from alteron.task.inputs import Texts
from alteron.task.output import Output

_Answer = Annotated[Output, PlainSerializer(lambda output: {"label": output.label, "score": output.score})]


@dataclass(frozen=True)
class Token:
    text: str
    differs: bool


@dataclass(frozen=True)
class TokenizerDifference:
    """Between the two tokenizers."""

    kind: str
    sentence: str
    texts: Texts
    tokens_old: Sequence[Token]
    tokens_new: Sequence[Token]


@dataclass(frozen=True)
class Rate:
    broke: int
    of: int
    """Cases that the baseline passes."""


@dataclass(frozen=True)
class Experiment:
    tried: int
    confirming: int


@dataclass(frozen=True)
class Cause:
    kind: str
    value: str
    title: str
    evidence: Sequence[str]
    failures: int
    """How many it accounts for. No failure counts for two causes."""
    with_it: Rate
    without_it: Rate
    p_value: float
    """Of the difference between those rates, corrected for all that was tested unless it rests on its experiment."""
    experiment: Experiment | None
    confirmed: bool


@dataclass(frozen=True)
class ShrunkExample:
    """A failure at its smallest."""

    mr_id: str
    """Empty for an unedited source, which has no follow-up and one answer from each version."""
    input_id: str
    variant: str
    cause: int | None
    """Its number, from 1."""
    label: str
    source: Texts
    followup: Texts
    edits: Sequence[Edit]
    answers_old: Sequence[_Answer]
    answers_new: Sequence[_Answer]
    original: Texts
    edits_before: int
    finished: bool
    """Whether no single edit or word can go. If not, the budget ended or a version could not be asked."""


@dataclass(frozen=True)
class RelationCounts:
    mr_id: str
    cases: int
    broke: int
    fixed: int


@dataclass(frozen=True)
class Explanation:
    baseline_version: str
    candidate_version: str
    headline: str
    tallies: Sequence[RelationCounts]
    causes: Sequence[Cause]
    unexplained: int
    tokenizers: Sequence[TokenizerDifference]
    examples: Sequence[ShrunkExample]
    notes: Sequence[str]
    calls: int
    budget: int
    against: Against = "baseline"
    """Which version the old one is."""
    left_out: Sequence[str] = ()
    """Sentences on what fell in the report and is not examined here."""
