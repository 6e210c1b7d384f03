"""Every kind of classifier, by name."""

from alteron.task.entities import EntitiesTask
from alteron.task.inputs import PAIR, SINGLE, TEXT_PAIR
from alteron.task.labels import NLI_LABELS
from alteron.task.multilabel import MultilabelTask
from alteron.task.score import ScoreTask
from alteron.task.task import Task, TaskName

__all__ = ["ENTAILMENT_TASKS", "FIELDS", "TASKS", "Task", "TaskName", "tasks_with_field"]

TASKS: dict[TaskName, Task] = {
    "sentiment": Task("sentiment", SINGLE, usual_labels=("positive", "negative"), labels_are_opinions=True),
    "nli": Task("nli", PAIR, usual_labels=NLI_LABELS, always_has_usual_labels=True),
    "topic": Task("topic", SINGLE),
    "pair": Task("pair", TEXT_PAIR),
    "multilabel": MultilabelTask("multilabel", SINGLE),
    "score": ScoreTask("score", SINGLE, may_take_pairs=True),
    "entities": EntitiesTask("entities", SINGLE),
}

FIELDS = tuple(dict.fromkeys(name for task in TASKS.values() for name in task.fields))
"""The fields of all tasks."""

ENTAILMENT_TASKS = tuple(name for name, task in TASKS.items() if "entailment" in task.usual_labels)


def tasks_with_field(field: str) -> tuple[TaskName, ...]:
    """Return the names of the tasks whose input may have a field of this name."""
    return tuple(
        name for name, task in TASKS.items() if field in (task.for_pairs() if task.may_take_pairs else task).fields
    )
