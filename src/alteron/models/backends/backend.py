"""What each kind of model must provide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import tanh
from typing import Protocol

from alteron.errors import AlteronError
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.task import Task

NOTICES: list[str] = []
"""What a backend has to tell the user. Whoever runs the backend takes each out and prints it."""

MULTI_LABEL = (
    "It can give a text several labels, and judging only the top one would miss a change in the others. "
    "Use the task multilabel, or write a loader that gives the one label on which you act."
)

ONE_OUTPUT = "The model has one output, so it is no classifier. Use the task score, or a loader that gives labels."

SETFIT_HEAD = "model_head.pkl"
NO_HEAD = (
    "It gives embeddings, and has no head that turns them into labels. Fit a scikit-learn classifier on "
    "model.encode(texts) and save it in the model's folder as head.skops or head.joblib, or train it with SetFit."
)


class Backend(Protocol):
    """Anything that gives a model's outputs for inputs. One that knows all its labels also has them as `labels`."""

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each of the distinct inputs with its prediction, in any order, as soon as it is known.

        No batch may be larger than `batch_size`. None leaves the size to the backend.
        """


def require_head_for(task: Task, n_outputs: int, is_multi_label: bool) -> None:
    """Fail unless a model with this many outputs can give the task's kind of answer."""
    if task.gives_one_class and n_outputs < 2:
        raise AlteronError(ONE_OUTPUT)
    if task.gives_one_class and is_multi_label:
        raise AlteronError(MULTI_LABEL)
    if task.shape == "number" and n_outputs != 1:
        raise AlteronError(f"It has {n_outputs} outputs, and a score is one. Write a loader that gives that number.")


def read_logits(task: Task, labels: Sequence[str], logits: Sequence[float]) -> tuple[str, float | None]:
    """Return the set of labels, by a sigmoid for each, or else the one number that a row of logits gives."""
    if task.shape == "number":
        return task.read_result(logits, "")
    return task.read_result({label: (1 + tanh(logit / 2)) / 2 for label, logit in zip(labels, logits)}, "")
