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
    """One token as it is shown, and whether the other version's tokenizer lacks it at that place."""

    text: str
    differs: bool


@dataclass(frozen=True)
class TokenizerDifference:
    """One way in which the two tokenizers differ, with an input that shows it and each version's tokens for that."""

    kind: str
    sentence: str
    texts: Texts
    tokens_old: Sequence[Token]
    tokens_new: Sequence[Token]


@dataclass(frozen=True)
class Rate:
    """How many cases broke, of those that could have."""

    broke: int
    of: int
    """Cases that the baseline passes."""


@dataclass(frozen=True)
class Experiment:
    """How many failures were tried again with a cause taken out, and on how many the versions then agreed."""

    tried: int
    confirming: int


@dataclass(frozen=True)
class Cause:
    """A trait that failures share, with the sentences, rates and any experiment that tie it to them."""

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
    """One failure, cut down to the fewest edits and shortest text found, with both versions' answers to it."""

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
    """How many of one relation's cases were examined, broke and were fixed. An empty id means the sources."""

    mr_id: str
    cases: int
    broke: int
    fixed: int


@dataclass(frozen=True)
class Explanation:
    """All that `alteron explain` found about one update: causes, tokenizer differences, examples and counts."""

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
