"""What a comparison is about, and the rules that it is held to."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alteron.compare.statistics import Mask
from alteron.compare.ties import Ties
from alteron.config.policy import IntendedChange, Policy
from alteron.config.schema import Severity
from alteron.corpus.records import Pair, RelationInfo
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
    firsts: Sequence[bool] = ()
    """For each source, whether it is not a near-duplicate of an earlier one. Empty where all are to count."""
    set_to_warn: Collection[str] = ()
    """The relations that the project's own registry keeps from blocking."""
    pairs: Callable[[str], Iterable[Pair]] = lambda mr_id: ()
    """Reads a relation's pairs, given its id."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The user's new names for labels."""
    traffic_labels: Mapping[str, str] = field(default_factory=dict)
    """What was filled into to_label.csv, by the id of the unlabelled source."""

    def source(self, input_id: str) -> Source:
        """Return the source that has this id."""
        return self.sources[self.positions[input_id]]

    @cached_property
    def declared(self) -> list[str]:
        """The classes that the user has declared, whether or not the data has examples of them."""
        return [old for old, new in self.renamed.items() if old == new]

    @cached_property
    def counted(self) -> Mask:
        """Which sources count. Of near-duplicates only the first does, since they pass or fail together."""
        return np.array(self.firsts, dtype=bool) if self.firsts else np.ones(len(self.sources), dtype=bool)

    @cached_property
    def ties(self) -> Ties:
        """What the labelled data ties to each class."""
        return Ties(self.task, [self.sources[at] for at in self.labelled.tolist()])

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
        """The number of each source's true class, or UNLABELLED, in corpus order. A set or a number counts as 0."""
        number = self.classes.__getitem__ if self.task.gives_one_class else lambda _: 0
        return np.array([UNLABELLED if each.label is None else number(each.label) for each in self.sources], np.intp)

    @cached_property
    def members(self) -> dict[str, Indices]:
        """The positions of the labelled sources that have each class."""
        found = defaultdict(list)
        for at in self.labelled.tolist():
            for label in self.task.classes_in(self.sources[at].label or ""):
                found[label].append(at)
        return {label: np.array(positions, dtype=np.intp) for label, positions in found.items()}

    @cached_property
    def labelled(self) -> Indices:
        """The positions of the sources that count and have a label. The guards are judged on those."""
        return np.flatnonzero((self.gold != UNLABELLED) & self.counted)

    @cached_property
    def unlabelled(self) -> Indices:
        """The positions of the sources that count and have no label: the traffic."""
        return np.flatnonzero((self.gold == UNLABELLED) & self.counted)

    @property
    def n_choices(self) -> int:
        """Among how many answers a confidence chooses: the classes or, for a label of a set, yes and no."""
        return len(self.labels) if self.task.gives_one_class else 2

    def pass_rule(self, mr_id: str) -> PassRule:
        """Return the rule for a relation's pairs, with the policy's tolerance."""
        return PassRule(self.task, self.relations[mr_id].expectation, self.policy.for_relation(mr_id).tolerance)

    @property
    def looks(self) -> tuple[int, ...]:
        """The numbers of matched sources at which a relation's sample may stop growing. Empty for a fixed sample."""
        return self.policy.looks_taken

    def severity(self, mr_id: str) -> Severity:
        """Return a relation's severity: the policy's if it sets one, and otherwise the relation's own."""
        return self.policy.for_relation(mr_id).severity or self.relations[mr_id].severity

    def can_collapse(self, mr_id: str) -> bool:
        """Tell whether a relation that would only warn blocks on a collapse. It does not if the user set it to warn."""
        is_users_choice = self.policy.for_relation(mr_id).severity is not None or mr_id in self.set_to_warn
        return self.policy.require_evidence and self.severity(mr_id) != "hard-fail" and not is_users_choice

    def is_excused(self, probe: str) -> bool:
        """Tell whether the policy names a probe as an intended change, or sets it to warn."""
        severity = self.policy.for_relation(probe).severity
        return severity not in (None, "hard-fail") or self.intended_for_relation(probe) is not None

    def intended_for_relation(self, mr_id: str) -> IntendedChange | None:
        """Return the intended change that lets this relation's pass rate fall furthest, or None if none names it."""
        return _most_lenient([change for change in self.intended if change.relation == mr_id])

    def intended_for_class(self, label: str) -> IntendedChange | None:
        """Return the intended change that lets this class fall furthest, or None if none names it."""
        return _most_lenient([change for change in self.intended if change.label and label_name(change.label) == label])


def _most_lenient(changes: Sequence[IntendedChange]) -> IntendedChange | None:
    return max(changes, key=lambda change: change.max_drop, default=None)
