"""The rows of a corpus's tables."""

from dataclasses import dataclass

from alteron.config.schema import Severity
from alteron.relations.expectations import Expectation
from alteron.relations.step import Step
from alteron.task.inputs import Texts, as_texts


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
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
        return as_texts(self.source_text, self.source_text_pair)

    @property
    def followup(self) -> Texts:
        return as_texts(self.followup_text, self.followup_text_pair)


@dataclass(frozen=True, slots=True)
class Rejection:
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
    """What a corpus records of a relation, so that later stages need no registry."""

    expectation: Expectation
    severity: Severity
    n_sources: int
    """The number of sources with at least one pair."""
    n_pairs: int
    n_skipped: int
    """The number of sources without any pair."""
    main_skip_reason: str = ""
    n_errors: int = 0
    """The number of sources on which it raised."""
    n_struck: int = 0
    replaces_built_in: bool = False
