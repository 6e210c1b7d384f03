"""What a comparison is about, and the rules that it is held to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alteron.config.policy import IntendedChange, Policy
from alteron.config.schema import Severity
from alteron.corpus.records import RelationInfo
from alteron.relations.expectations import PassRule
from alteron.sources.source import Source
from alteron.task.labels import label_name
from alteron.task.tasks import Task

Indices = NDArray[np.intp]

UNLABELLED = -2


@dataclass(frozen=True)
class Comparison:
    """All that a verdict needs besides the two versions' answers: the task, the policy and the corpus's sources."""

    task: Task
    policy: Policy
    relations: Mapping[str, RelationInfo]
    labels: Sequence[str]
    sources: Sequence[Source]
    """The whole corpus, in its order."""
    must_pass: Sequence[Source] = ()
    intended: Sequence[IntendedChange] = ()
    """Those of the policy's intended changes that are in force for this candidate today."""

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each source's position in the corpus, by its id."""
        return {source.input_id: at for at, source in enumerate(self.sources)}

    @cached_property
    def classes(self) -> dict[str, int]:
        """Each label's class number, which is its position in `labels`."""
        return {label: at for at, label in enumerate(self.labels)}

    @cached_property
    def gold(self) -> Indices:
        """The number of each source's true class, or UNLABELLED, in corpus order."""
        classes = [UNLABELLED if source.label is None else self.classes[source.label] for source in self.sources]
        return np.array(classes, dtype=np.intp)

    @cached_property
    def labelled(self) -> Indices:
        """The positions of the sources that have a label. Only they count for the guards."""
        return np.flatnonzero(self.gold != UNLABELLED)

    def pass_rule(self, mr_id: str) -> PassRule:
        """Return the rule for a relation's pairs, with the policy's tolerance."""
        return PassRule(self.task, self.relations[mr_id].expectation, self.policy.for_relation(mr_id).tolerance)

    @property
    def looks(self) -> tuple[int, ...]:
        """The numbers of matched sources at which a relation's sample may stop growing. Empty for a fixed sample.

        They are the policy's, unless a slice can block: a small one needs all the evidence there is, whatever the whole
        would settle for.
        """
        if any(settings.severity == "hard-fail" for settings in self.policy.slices.values()):
            return ()
        return self.policy.looks

    def severity(self, mr_id: str) -> Severity:
        """Return a relation's severity: the policy's if it sets one, and otherwise the relation's own."""
        return self.policy.for_relation(mr_id).severity or self.relations[mr_id].severity

    def intended_for_relation(self, mr_id: str) -> IntendedChange | None:
        """Return the intended change that lets this relation's pass rate fall furthest, or None if none names it."""
        return _most_lenient([change for change in self.intended if change.relation == mr_id])

    def intended_for_class(self, label: str) -> IntendedChange | None:
        """Return the intended change that lets this class's recall fall furthest, or None if none names it."""
        return _most_lenient([change for change in self.intended if change.label and label_name(change.label) == label])


def _most_lenient(changes: Sequence[IntendedChange]) -> IntendedChange | None:
    return max(changes, key=lambda change: change.max_drop, default=None)
