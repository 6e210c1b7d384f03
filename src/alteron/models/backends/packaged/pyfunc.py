"""Calling an MLflow pyfunc model as its signature asks, and reading the usual shapes of its result."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any

from alteron.errors import AlteronError, count, excerpt, listing
from alteron.models.backends.function import CallableBackend
from alteron.task.task import Task

_LABEL_KEYS = ("label", "labels", "prediction", "predictions", "predicted_label", "class")
_SCORE_KEYS = ("score", "scores", "confidence", "probability")
_ROUNDING = 0.02


def wrap(model: Any, task: Task) -> CallableBackend:
    """Return the backend of a loaded pyfunc model."""
    schema = model.metadata.get_input_schema()

    def predict(inputs: list[Any]) -> list[object]:
        argument = _argument(inputs, schema)
        try:
            result = model.predict(argument)
        except (AttributeError, LookupError, TypeError) as error:
            if schema is not None:
                raise
            raise AlteronError(
                f"It has no signature, so it was given a {type(argument).__name__}, and raised "
                f"{type(error).__name__}: {excerpt(str(error), 160)}. Log it with a `signature` or an `input_example`."
            ) from error
        return [_answer(row) if task.gives_one_class else _unwrapped(row, task) for row in _rows(result)]

    return CallableBackend(predict, task)


def _argument(inputs: list[Any], schema: Any) -> object:
    """Return a batch of texts or pairs as a list, a DataFrame or arrays, whichever the input schema describes."""
    import numpy as np
    import pandas as pd

    is_pair = isinstance(inputs[0], Mapping)
    table = pd.DataFrame(inputs, dtype=object)
    if schema is None:
        return table if is_pair else inputs
    names = schema.required_input_names() or schema.input_names()
    if len(names) != len(table.columns):
        raise AlteronError(
            f"Its signature asks for {listing(map(str, names))}, and the task gives "
            f"{count(len(table.columns), 'text')} an input. Check the task, or write a loader that builds its input."
        )
    if set(names) != set(table.columns):
        table.columns = names
    if schema.is_tensor_spec():
        arrays = {name: np.array(table[name].tolist()) for name in names}
        return arrays if schema.has_input_names() else arrays[names[0]]
    return table if is_pair or schema.has_input_names() else inputs


def _rows(result: Any) -> list[Any]:
    """Return a result as a list with an item for each input. A mapping is read as a table's columns."""
    import pandas as pd

    if isinstance(result, pd.DataFrame):
        return list(result.to_dict("records"))
    if isinstance(result, Mapping):
        return [dict(zip(result, row)) for row in zip(*map(_rows, result.values()))]
    rows = result.tolist() if hasattr(result, "tolist") else result
    if not isinstance(rows, (list, tuple)):
        raise AlteronError(f"It returned {excerpt(result)}. Make it return a list or a table with a row per input.")
    return list(rows)


def _unwrapped(row: Any, task: Task) -> object:
    """Return a row as it is or, if it has one column that is not a label's probability, that column's value."""
    if not (isinstance(row, Mapping) and len(row) == 1):
        return row
    [value] = row.values()
    return row if task.shape == "labels" and isinstance(value, Real) else value


def _answer(row: Any) -> object:
    """Return one row as a label, a label with its score, or a mapping of label to probability."""
    row = row.tolist() if hasattr(row, "tolist") else row
    row = row.model_dump() if hasattr(row, "model_dump") else row
    if isinstance(row, (list, tuple)):
        if row and all(isinstance(each, Mapping) and {"label", "score"} <= each.keys() for each in row):
            return max(row, key=lambda each: each["score"])
        if len(row) == 2 and isinstance(row[0], str) and isinstance(row[1], Real):
            return {"label": row[0], "score": row[1]}
        row = dict(enumerate(row))
    if not isinstance(row, Mapping):
        return row
    if len(row) == 1:
        return _answer(*row.values())
    fields = {str(key).lower(): value for key, value in row.items()}
    if labels := [fields[key] for key in _LABEL_KEYS if key in fields]:
        scores = [fields[key] for key in _SCORE_KEYS if key in fields]
        return {"label": labels[0], "score": scores[0]} if scores else labels[0]
    # Embeddings, logits, and a label under some other name would all have a largest number too.
    if all(isinstance(value, Real) for value in row.values()) and abs(sum(row.values()) - 1) < _ROUNDING:
        return row
    raise AlteronError(
        f"It returned {excerpt(row)} for an input, which has no `label`, and is no set of probabilities that add up "
        "to 1. Make it return either, or write a loader that does."
    )
