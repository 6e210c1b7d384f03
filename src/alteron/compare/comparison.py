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
        return {source.input_id: at for at, source in enumerate(self.sources)}

    @cached_property
    def classes(self) -> dict[str, int]:
        return {label: at for at, label in enumerate(self.labels)}

    @cached_property
    def gold(self) -> Indices:
        """The number of each source's class, or UNLABELLED."""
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
        """None if a slice blocks: a small one needs all the evidence there is, whatever the whole would settle for."""
        return () if any(each.severity == "hard-fail" for each in self.policy.slices.values()) else self.policy.looks

    def severity(self, mr_id: str) -> Severity:
        return self.policy.for_relation(mr_id).severity or self.relations[mr_id].severity

    def intended_for_relation(self, mr_id: str) -> IntendedChange | None:
        return _widest([change for change in self.intended if change.relation == mr_id])

    def intended_for_class(self, label: str) -> IntendedChange | None:
        return _widest([change for change in self.intended if change.label and label_name(change.label) == label])


def _widest(changes: Sequence[IntendedChange]) -> IntendedChange | None:
    return max(changes, key=lambda change: change.max_drop, default=None)
