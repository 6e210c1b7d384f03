"""The kinds of classifier, and the rules by which their answers are judged."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from alteron.task.inputs import PAIR, SINGLE
from alteron.task.labels import NLI_LABELS
from alteron.task.output import NO_ANSWER, Output

TaskName = Literal["sentiment", "nli", "topic"]


@dataclass(frozen=True)
class Task:
    """A kind of classifier: the fields of its input, and the rules by which its outputs are judged."""

    name: TaskName
    fields: tuple[str, ...]
    usual_labels: tuple[str, ...] = ()
    """The labels to try where there is no data to take them from."""
    always_has_usual_labels: bool = False
    """Whether a model may give any of `usual_labels` even if the data holds only some."""
    labels_are_opinions: bool = False
    """Whether a label says how favourable a text is, so that its tone can change it."""

    @property
    def takes_pairs(self) -> bool:
        """Whether an input is two texts, and not one."""
        return len(self.fields) == len(PAIR)

    def all_labels(self, found: Iterable[str]) -> tuple[str, ...]:
        """Return the labels that a model may give, sorted, for data that holds the labels in `found`."""
        labels = set(found)
        if self.always_has_usual_labels and labels <= set(self.usual_labels):
            return self.usual_labels
        return tuple(sorted(labels))

    def is_right(self, output: Output, label: str | None) -> bool:
        """Tell whether an output gives a source's label. Nothing is right for a source that has none."""
        return output.label == label

    def same_answer(self, first: Output, second: Output) -> bool:
        """Tell whether two outputs give the same class, whatever their scores."""
        return first.label == second.label

    def is_matched(self, label: str | None, old: Output, new: Output) -> bool:
        """Tell whether a source counts for a relation: both versions get it right or, if it has no label, agree."""
        if label is None:
            return self.same_answer(old, new) and old.label != NO_ANSWER
        return self.is_right(old, label) and self.is_right(new, label)

    def accuracy(self, answers: Iterable[tuple[Output, str | None]]) -> float | None:
        """Return the share of outputs that are right, given each with its source's label. None if none has a label."""
        right = [self.is_right(output, label) for output, label in answers if label is not None]
        return round(sum(right) / len(right), 6) if right else None


TASKS: dict[TaskName, Task] = {
    "sentiment": Task("sentiment", SINGLE, usual_labels=("positive", "negative"), labels_are_opinions=True),
    "nli": Task("nli", PAIR, usual_labels=NLI_LABELS, always_has_usual_labels=True),
    "topic": Task("topic", SINGLE),
}

FIELDS = tuple(dict.fromkeys(name for task in TASKS.values() for name in task.fields))
"""The fields of all tasks."""

ENTAILMENT_TASKS = tuple(name for name, task in TASKS.items() if "entailment" in task.usual_labels)


def tasks_with_field(field: str) -> tuple[TaskName, ...]:
    """Return the names of the tasks whose input has a field of this name."""
    return tuple(name for name, task in TASKS.items() if field in task.fields)
