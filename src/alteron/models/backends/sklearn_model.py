"""scikit-learn estimators that start from raw text."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, excerpt
from alteron.models.backends.backend import NOTICES
from alteron.models.backends.lexicon import Lexicon, with_weights
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.task import Task

_BATCH = 1024
_WHOLE_PIPELINE = "Save the whole fitted Pipeline, vectoriser included, or wrap the parts in a loader."
_PAIRS = "For pairs it gets a DataFrame with the columns {} and {}: select them with a ColumnTransformer."


class SklearnBackend:
    """A backend that runs a fitted scikit-learn estimator on raw texts."""

    def __init__(self, estimator: Any, task: Task) -> None:
        self._estimator, self._task = estimator, task
        classes = getattr(estimator, "classes_", ())
        is_by_column = isinstance(classes, list)  # as for several outputs, each with the classes 0 and 1
        self.labels = [str(name) for name in (range(len(classes)) if is_by_column else classes)]

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input, in order, with its predicted label and, given predict_proba, that label's probability."""
        size = batch_size or _BATCH
        for start in range(0, len(inputs), size):
            batch = inputs[start : start + size]
            for texts, (label, score) in zip(batch, self._answers(batch)):
                yield texts, Output(label, score)

    def _answers(self, batch: Sequence[Texts]) -> Sequence[tuple[str, float | None]]:
        task, predicted = self._task, self._predicted(batch)
        if task.gives_one_class:
            return list(zip(map(str, predicted), self._scores(batch, predicted)))
        if task.shape == "number":
            return [task.read_result(number, "") for number in predicted]
        return read_columns(self._estimator, self._argument(batch), predicted, self.labels, task)

    def lexicon(self) -> Lexicon | None:
        """Return the features of a pipeline's vectorisers with a linear model's weights, as far as it has those."""
        import numpy as np
        from scipy.sparse import issparse

        pipeline = getattr(self._estimator, "best_estimator_", self._estimator)
        try:
            names = [str(name).rpartition("__")[2] for name in pipeline[:-1].get_feature_names_out()]
        except (AttributeError, TypeError, ValueError):  # it is no pipeline, or a step has no names for its features
            return None
        weights = getattr(pipeline[-1], "coef_", getattr(pipeline[-1], "feature_log_prob_", None))
        if weights is None:
            return Lexicon(names)
        return with_weights(names, np.atleast_2d(weights.toarray() if issparse(weights) else weights).T)

    def _argument(self, batch: Sequence[Texts]) -> object:
        """Return a batch as the estimator takes it: a list of texts, or a DataFrame."""
        columns = list(getattr(self._estimator, "feature_names_in_", ()))  # present if it was fitted on a DataFrame
        if len(batch[0]) == 1 and len(columns) != 1:
            return [text for (text,) in batch]
        import pandas as pd

        return pd.DataFrame(list(batch), columns=columns if len(batch[0]) == 1 else list(self._task.by_field(batch[0])))

    def _predicted(self, batch: Sequence[Texts]) -> list[Any]:
        import numpy as np
        from sklearn.exceptions import NotFittedError

        fix = _PAIRS.format(*self._task.by_field(batch[0])) if len(batch[0]) == 2 else _WHOLE_PIPELINE
        argument = self._argument(batch)
        try:
            labels = self._estimator.predict(argument)
        except NotFittedError as error:
            raise AlteronError("The estimator is not fitted. Call fit() first.") from error
        except (LookupError, TypeError, ValueError) as error:
            cause = excerpt(str(error).partition("\n")[0], 160)
            raise AlteronError(f"The estimator does not take raw text: predict() raised {cause}. {fix}") from error
        labels = labels.toarray() if hasattr(labels, "toarray") else np.asarray(labels)
        if labels.ndim != 1 and self._task.gives_one_class:
            raise AlteronError(
                "The estimator gives several outputs for an input. Use the task multilabel, or a loader that picks one."
            )
        if labels.ndim == 1 and self._task.shape == "labels":
            raise AlteronError("The estimator gives one answer for an input, and not a 0 or 1 for each label.")
        if len(labels) != len(batch):  # a vectoriser that is handed a DataFrame reads the column names as its texts
            raise AlteronError(f"The estimator gave {len(labels)} labels for {len(batch)} inputs. {fix}")
        return list(labels)

    def _scores(self, batch: Sequence[Texts], labels: Sequence[object]) -> Sequence[float | None]:
        """Return each predicted label's probability, which under a tuned threshold is not always the largest."""
        if not hasattr(self._estimator, "predict_proba"):
            return [None] * len(batch)
        column = {label: index for index, label in enumerate(self._estimator.classes_)}
        rows = self._estimator.predict_proba(self._argument(batch))
        return [float(row[column[label]]) for row, label in zip(rows, labels)]


def read_columns(
    estimator: Any, argument: object, predicted: Any, labels: Sequence[str], task: Task
) -> list[tuple[str, float | None]]:
    """Return the sets of labels in rows of 0 and 1 or, if the task has thresholds, in the estimator's probabilities."""
    if not task.thresholds:
        return [task.read_result([label for label, flag in zip(labels, row) if flag], "") for row in predicted]
    if not hasattr(estimator, "predict_proba"):
        raise AlteronError("The estimator gives no probabilities. Remove `thresholds` from its model.yaml.")
    scores = estimator.predict_proba(argument)
    rows = zip(*(column[:, -1] for column in scores)) if isinstance(scores, list) else scores
    return [task.read_result(dict(zip(labels, row)), "") for row in rows]


def wrap(estimator: Any, task: Task) -> SklearnBackend:
    """Return the backend of an estimator that is in memory. Fail if it has no predict()."""
    if not hasattr(estimator, "predict"):
        raise AlteronError(f"It is a {type(estimator).__name__}, which has no predict(). {_WHOLE_PIPELINE}")
    if task.shape == "spans":
        raise AlteronError("A scikit-learn estimator finds no entities. Write a loader that gives their spans.")
    return SklearnBackend(estimator, task)


def read(file: Path, trusted: Sequence[str]) -> Any:
    """Return the object in a skops file or a pickle.

    Fail if a skops file holds types that neither skops nor `trusted` allows. Warnings become notices.
    """
    is_skops = file.suffix.lower() == ".skops"
    with one_version_warning(file):
        return _read_skops(file, trusted) if is_skops else _read_pickle(file)


def _read_skops(file: Path, trusted: Sequence[str]) -> object:
    import skops.io

    needed = skops.io.get_untrusted_types(file=file)
    if not set(needed) <= set(trusted):
        raise AlteronError(
            f"{file} holds types that skops does not trust by default, and loading them can run their code. "
            f"If you trust each of them, put this in a model.yaml beside the file, and give that folder as the model:\n"
            f"file: {json.dumps(file.name)}\ntrusted_types: {json.dumps(needed)}"
        )
    return skops.io.load(file, trusted=list(trusted))


def _read_pickle(file: Path) -> object:
    import joblib

    try:
        return joblib.load(file)
    except (AttributeError, ImportError) as error:
        raise AlteronError(
            f"{file} refers to code that is not here ({error}). Install that code at the version that saved the file, "
            "or use a loader that imports it."
        ) from error


@contextmanager
def one_version_warning(file: Path) -> Iterator[None]:
    """Turn the block's warnings into notices, each once. scikit-learn warns for every estimator in a pipeline."""
    messages = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", module="sklearn")
            yield
    finally:  # the mismatch matters most when it made loading fail
        for warning in (record.message for record in caught):
            if saved := getattr(warning, "original_sklearn_version", None):
                here = vars(warning)["current_sklearn_version"]
                messages.append(
                    f"saved with scikit-learn {saved} and run with {here}, so its answers may differ. "
                    f"To match, put scikit-learn=={saved} in a file that model.yaml names under `requirements`."
                )
            else:
                messages.append(str(warning))
        for message in dict.fromkeys(messages):
            NOTICES.append(f"{file}: {message}")
