"""A source or a pair on which both versions can be tried, and the rule for passing it."""

from dataclasses import dataclass
from functools import cached_property

from alteron.relations.expectations import Expectation, PassRule
from alteron.relations.interface import Edit, apply_edits
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.tasks import Task

Answers = tuple[Output, ...]
"""One version's outputs for a trial's inputs, in their order."""


@dataclass(frozen=True)
class Trial:
    """A source that must get its label or, with an expectation, a pair that must also meet that."""

    task: Task
    label: str
    source: Texts
    edits: tuple[Edit, ...] = ()
    expectation: Expectation | None = None
    tolerance: float | None = None

    @cached_property
    def inputs(self) -> tuple[Texts, ...]:
        """What a model must be asked: the source and, for a pair, the follow-up after it."""
        return (self.source, apply_edits(self.source, self.edits).texts) if self.expectation else (self.source,)

    def passed(self, own: Answers, other: Answers) -> bool:
        """Tell whether the version that gave `own` gets the source right and, for a pair, passes as in a verdict."""
        if self.expectation is None:
            return self.task.holds_up(own[0], other[0], self.label)
        rule = PassRule(self.task, self.expectation, self.tolerance)
        is_matched = self.task.is_matched(self.label, own[0], own[0])
        return is_matched and rule.passes(own[0], self.in_source(own[-1], -1), other[0], self.label)

    def in_source(self, answer: Output, at: int) -> Output:
        """Return the answer to the source (at 0) or to the follow-up (at -1) as it bears on the source."""
        return self.task.in_source(answer, self.edits) if at and self.expectation else answer
