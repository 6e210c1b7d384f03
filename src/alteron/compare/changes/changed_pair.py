"""A pair that one version passes and the other fails."""

from dataclasses import dataclass
from typing import Literal

from alteron.compare.findings import Against
from alteron.relations.interface import Edit, read_edits
from alteron.snapshot.results import Score
from alteron.task.inputs import Texts, as_texts


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangedPair:
    """One pair, with its texts and both versions' answers, that one version passes and the other fails.

    Under a guard it is a source alone, which just one version gets right, and the follow-up's fields are empty.
    """

    measure: str
    """A relation's id, `accuracy` or `must-pass`."""
    change: Literal["broken", "fixed"]
    against: Against
    """The version whose answers are the old ones."""
    input_id: str
    variant: str = ""
    source_label: str
    source_text: str
    followup_text: str = ""
    source_text_pair: str = ""
    followup_text_pair: str = ""
    source_prediction_old: str
    source_score_old: Score
    followup_prediction_old: str = ""
    followup_score_old: Score = None
    source_prediction_new: str
    source_score_new: Score
    followup_prediction_new: str = ""
    followup_score_new: Score = None
    edits: str = "[]"
    """As in the corpus."""

    @property
    def source(self) -> Texts:
        """The source as a model's input: one text, or a premise and a hypothesis."""
        return as_texts(self.source_text, self.source_text_pair)

    @property
    def is_pair(self) -> bool:
        """Whether it has a follow-up. False for a source that is listed under a guard."""
        return bool(self.followup_text)

    def edits_of(self, part: int) -> list[Edit]:
        """Return the edits made to one of the source's texts: 0 for the text or premise, 1 for the hypothesis."""
        return [edit for edit in read_edits(self.edits) if edit.part == part]
