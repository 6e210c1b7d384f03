"""What each kind of model must provide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol

from alteron.task.inputs import Texts
from alteron.task.output import Output

NOTICES: list[str] = []
"""What a backend has to tell the user. Whoever runs the backend takes each out and prints it."""

MULTI_LABEL = (
    "It can give a text several labels, and judging only the top one would miss a change in the others. "
    "Write a loader that gives the one label on which you act."
)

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
