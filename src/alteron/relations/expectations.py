"""What each relation expects of a model's two answers."""

from dataclasses import dataclass
from typing import Literal, assert_never

from alteron.task.labels import is_neutral
from alteron.task.output import NO_ANSWER, SCORE_PLACES, Output
from alteron.task.tasks import Task

Expectation = Literal["same-label", "not-weaker", "not-stronger", "label-flips", "entailment-reversed"]
"""How a model's answer to a follow-up must stand to its answer to the source."""

_DIRECTIONAL_TOLERANCE = 0.05


@dataclass(frozen=True)
class PassRule:
    """The rule that says whether a version passes a pair of one relation. Verdicts and explanations share it."""

    task: Task
    expectation: Expectation
    tolerance: float | None = None
    """How far the confidence may move. None means 0.05, or no limit under `same-label`."""

    def passes(self, source: Output, followup: Output, others_source: Output, label: str | None) -> bool:
        """Tell whether a version passes a pair in a comparison, given also the other version's output for the source.

        If only one version has a confidence, holding it alone to a tolerance would favour the other, so it is dropped.
        """
        if others_source.score is None:
            source = Output(source.label, None)
        return self._meets(source, followup, self.task.keeps(source, followup, others_source, label))

    def holds(self, source: Output, followup: Output) -> bool:
        """Tell whether one version's outputs for a source and its follow-up meet the expectation."""
        return self._meets(source, followup, self.task.same_answer(source, followup))

    def _meets(self, source: Output, followup: Output, same: bool) -> bool:
        if NO_ANSWER in (source.label, followup.label):
            return False
        fall = 0.0
        if source.score is not None and followup.score is not None:
            # Rounding makes the difference of two four-place scores the same float as a tolerance written in decimal.
            fall = round(source.score - followup.score, SCORE_PLACES)
        allowed = _DIRECTIONAL_TOLERANCE if self.tolerance is None else self.tolerance
        match self.expectation:
            case "same-label":
                return same and (self.tolerance is None or abs(fall) <= self.tolerance)
            case "not-weaker":
                return same and fall <= allowed
            case "not-stronger":
                # A softened opinion may fade to neutral. It never crosses to the other side.
                return -fall <= allowed if same else is_neutral(followup.label)
            case "label-flips":
                return not same
            case "entailment-reversed":
                # A negated contradiction may be entailed or merely possible, so only "not a contradiction" is owed.
                was_entailed, is_contradicted = source.label == "entailment", followup.label == "contradiction"
                return source.label != "neutral" and is_contradicted == was_entailed
            case _:
                assert_never(self.expectation)
