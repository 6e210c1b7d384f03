"""A kind of classifier, with the rules for those that give one class. The other kinds override them.

An answer is always a string, so that caches, snapshots and reports store every kind alike.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, ClassVar, Literal, Protocol

from alteron.task.inputs import TEXT_PAIR, Texts
from alteron.task.labels import label_name
from alteron.task.output import NO_ANSWER, Output

TaskName = Literal["sentiment", "nli", "topic", "pair", "multilabel", "score", "entities"]

Shape = Literal["class", "labels", "number", "spans"]
"""What a model gives for one input."""

Rename = Callable[[str], str]
"""Returns a class's new name. "-" drops it from a set of labels or of entities."""


class TextEdit(Protocol):
    """A replacement of the characters from `start` to `end` of a text."""

    @property
    def start(self) -> int:
        """Where it begins."""

    @property
    def end(self) -> int:
        """Where it ends."""

    @property
    def replacement(self) -> str:
        """What it writes."""


@dataclass(frozen=True)
class Task:
    """A kind of classifier: the fields of its input, and the rules by which its outputs are read and judged."""

    name: TaskName
    fields: tuple[str, ...]
    usual_labels: tuple[str, ...] = ()
    """The labels to try where there is no data to take them from."""
    always_has_usual_labels: bool = False
    """Whether a model may give any of `usual_labels` even if the data holds only some."""
    labels_are_opinions: bool = False
    """Whether a label says how favourable a text is, so that its tone can change it."""
    may_take_pairs: bool = False
    """Whether the data decides if an input is one text or two."""
    thresholds: tuple[tuple[str, float], ...] = ()
    """One model's probability from which it gives each label of a set. "*" stands for any other label."""

    shape: ClassVar[Shape] = "class"
    result_form: ClassVar[str] = '{"label": ..., "score": ...}, a mapping of label to probability, or a label'
    """What a model's function should return for an input."""

    @property
    def takes_pairs(self) -> bool:
        """Whether an input is two texts, and not one."""
        return len(self.fields) == len(TEXT_PAIR)

    @property
    def gives_one_class(self) -> bool:
        """Whether an answer is a single class."""
        return self.shape == "class"

    @property
    def pair_names(self) -> tuple[str, ...]:
        """What a sentence calls the two texts of a pair."""
        return ("first text", "second text") if self.for_pairs().fields == TEXT_PAIR else self.fields

    def takes(self, n_texts: int) -> bool:
        """Tell whether an input may be so many texts."""
        return n_texts == len(self.fields) or (self.may_take_pairs and n_texts == len(TEXT_PAIR))

    def for_pairs(self) -> Task:
        """Return the task with two texts for an input."""
        return self if self.takes_pairs else replace(self, fields=TEXT_PAIR)

    def by_field(self, texts: Texts) -> dict[str, str]:
        """Return an input as a dict, under the names by which models and files know its texts."""
        return dict(zip((self.for_pairs() if len(texts) > 1 else self).fields, texts))

    def all_labels(self, found: Iterable[str]) -> tuple[str, ...]:
        """Return the classes that a model may give, sorted, for data that holds the labels in `found`."""
        labels = {each for label in found for each in self.classes_in(label)}
        if self.always_has_usual_labels and labels <= set(self.usual_labels):
            return self.usual_labels
        return tuple(sorted(labels))

    def read_label(self, value: Any, text: str) -> str:
        """Return a label from the data in the form of an answer. Raises ValueError, with the cause, if it is none."""
        return label_name(value)

    def read_result(self, result: Any, text: str) -> tuple[str, float | None]:
        """Return the answer and the confidence in a model's result. Raises ValueError or TypeError if it has none."""
        if isinstance(result, (str, int)) or (isinstance(result, float) and result.is_integer()):
            return str(result), None
        if not (isinstance(result, Mapping) and result):
            raise ValueError
        if "label" in result:
            return str(result["label"]), None if result.keys() == {"label"} else float(result.get("score", "missing"))
        scores = sorted((str(label), float(score)) for label, score in result.items())
        # Ties go by name, never by position. An impossible score wins, so that the caller sees it and refuses it.
        return max(scores, key=lambda item: item[1] if isfinite(item[1]) and item[1] >= 0 else float("inf"))

    def parts(self, answer: str) -> Mapping[Hashable, str]:
        """Return the things that an answer asserts, each with its class."""
        return {} if answer == NO_ANSWER else {answer: answer}

    def classes_in(self, answer: str) -> set[str]:
        """Return the classes that an answer or a label names."""
        return set(self.parts(answer).values())

    def renamed(self, answer: str, rename: Rename) -> str:
        """Return an answer or a label with each of its classes renamed."""
        return rename(answer)

    def in_source(self, output: Output, edits: Sequence[TextEdit]) -> Output:
        """Return an output for a follow-up as it bears on the source, which these sorted edits turned into it."""
        return output

    def in_followup(self, label: str, edits: Sequence[TextEdit]) -> str:
        """Return a source's label as it bears on the follow-up that these sorted edits make."""
        return label

    def show(self, answer: str, text: str) -> str:
        """Return an answer or a label for a reader, given the text that it is about."""
        return answer

    def error(self, output: Output, label: str) -> float:
        """Return how far an output is from a label. 0 is right."""
        return float(output.label != label)

    def is_right(self, output: Output, label: str | None) -> bool:
        """Tell whether an output gives a source's label. Nothing is right for a source that has none."""
        return label is not None and not self.error(output, label)

    def holds_up(self, own: Output, other: Output, label: str | None) -> bool:
        """Tell whether a version does well enough on a source, beside the other: for a class, whether it is right."""
        return self.is_right(own, label)

    def newly_fails(self, old: Output, new: Output, label: str | None) -> bool:
        """Tell whether the new version gets anything wrong in a source that the old one got right."""
        return self.is_right(old, label) and not self.is_right(new, label)

    def same_answer(self, first: Output, second: Output) -> bool:
        """Tell whether two outputs give the same answer, whatever their confidence."""
        return first.label == second.label

    def is_worth_a_label(self, old: str, new: str) -> bool:
        """Tell whether two answers to a source differ enough for its label to show one version to be better."""
        return old != new

    def is_matched(self, label: str | None, old: Output, new: Output) -> bool:
        """Tell whether a source counts for a relation: both versions get it right or, if it has no label, agree."""
        if label is None:
            return self.same_answer(old, new) and old.label != NO_ANSWER
        return self.is_right(old, label) and self.is_right(new, label)

    def keeps(self, source: Output, followup: Output, other: Output, label: str | None) -> bool:
        """Tell whether a version keeps its answer to a matched source, given the `other` version's answer to that."""
        return self.same_answer(source, followup)

    def accuracy(self, answers: Iterable[tuple[Output, str | None]]) -> float | None:
        """Return the share of outputs that are right, given each with its source's label. None if none has a label."""
        right = [self.is_right(output, label) for output, label in answers if label is not None]
        return round(sum(right) / len(right), 6) if right else None
