"""A labelled example, as the rest of the library sees it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from alteron.task.inputs import Texts, as_texts
from alteron.task.tasks import TASKS, Task, TaskName

Tokenize = Callable[[Sequence[Texts]], Sequence[Hashable]]
"""Gives equal values for inputs that a tokenizer cannot tell apart."""


@dataclass(frozen=True, slots=True)
class Source:
    """One example from the user's data, from which relations make follow-ups: its id, data set, label and texts."""

    input_id: str
    dataset: str
    label: str | None
    """The right answer, if it is known."""
    text: str
    text_pair: str = ""
    slices: Mapping[str, str] = field(default_factory=dict, metadata={"prefix": "slice_"})

    @property
    def texts(self) -> Texts:
        """The input as a model takes it: the text alone, or the two of a pair."""
        return as_texts(self.text, self.text_pair)


@dataclass(frozen=True, slots=True)
class DroppedRow:
    """A row that cannot serve as a source, with the reason: it has no text or no label, or it repeats another."""

    source: Source
    reason: str


def task_of(name: TaskName, sources: Sequence[Source]) -> Task:
    """Return a task as these sources need it: for pairs, if it may take those and they are pairs."""
    task = TASKS[name]
    return task.for_pairs() if task.may_take_pairs and sources and sources[0].text_pair else task


@dataclass(frozen=True)
class TrafficLabel:
    """A label that was filled in. Its source stays unlabelled, since it was not drawn from all sources alike."""

    input_id: str
    label: str
