"""The rows of a corpus's tables."""

from dataclasses import dataclass
from operator import not_
from typing import Annotated

from pydantic import Field

from alteron.config.schema import Severity
from alteron.relations.expectations import Expectation
from alteron.relations.step import Step
from alteron.task.inputs import Texts, as_texts


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
    """A source and the follow-up that one variant of a relation made of it: a row of that relation's CSV file."""

    mr_id: str
    input_id: str
    source_text: str
    source_label: str | None
    followup_text: str
    expected_output_relation: Expectation
    variant: str
    source_text_pair: str = ""
    followup_text_pair: str = ""
    edits: str
    """JSON: a list of [part, start, end, replacement], with offsets in characters of the source."""

    @property
    def source(self) -> Texts:
        """The source as a model takes it: the text alone, or the premise and the hypothesis."""
        return as_texts(self.source_text, self.source_text_pair)

    @property
    def followup(self) -> Texts:
        """The follow-up as a model takes it: the text alone, or the premise and the hypothesis."""
        return as_texts(self.followup_text, self.followup_text_pair)


@dataclass(frozen=True, slots=True)
class Rejection:
    """A row of the rejection log: at which step and why a source got no pair, or a row never became a source."""

    mr_id: str
    """Empty for a row that never became a source."""
    input_id: str
    variant: str
    step: Step
    reason: str
    text: str = ""
    """Given only for a row that never became a source; the others are in sources.csv."""


@dataclass(frozen=True, slots=True)
class RelationInfo:
    """A relation's expectation, severity and counts, kept in the manifest so that later stages need no registry."""

    expectation: Expectation
    severity: Severity
    n_sources: int
    """The number of sources with at least one pair."""
    n_pairs: int
    n_skipped: int
    """The number of sources that it was applied to, and that got no pair."""
    main_skip_reason: str = ""
    n_errors: int = 0
    """The number of sources on which it raised."""
    n_struck: int = 0
    replaces_built_in: bool = False
    unfinished: Annotated[bool, Field(exclude_if=not_)] = False
    """Whether `check` stopped before the last source. Written only if so: stored snapshots name the manifest's hash."""
