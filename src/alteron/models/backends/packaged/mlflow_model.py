"""Folders that MLflow saved, run through their own framework where that shows more than pyfunc does."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, listing
from alteron.models.backends import huggingface, sklearn_model
from alteron.models.backends.backend import Backend
from alteron.models.backends.loader import as_backend
from alteron.models.backends.packaged import pyfunc
from alteron.models.backends.recipe import Recipe

TELEMETRY_OFF = "MLFLOW_DISABLE_TELEMETRY"

_PYFUNC = "python_function"
_CLASSIFYING_TASKS = ("text-classification", "sentiment-analysis", "token-classification", "ner")


def load(recipe: Recipe) -> Backend:
    """Load the folder of an MLmodel file, with the code that is bundled in it, and return its backend."""
    recipe.require("mlflow", "An MLflow model", "mlflow")
    os.environ.setdefault(TELEMETRY_OFF, "true")
    folder = Path(recipe.folder or "").resolve()
    try:
        return _load_flavour(folder, recipe)
    except ModuleNotFoundError as error:
        raise AlteronError(
            f"It needs the module {error.name}, which is not installed. Install what {folder / 'requirements.txt'} "
            "lists, or run the model in an environment that has it. Code of your own goes in MLflow's `code_paths`."
        ) from error


def _load_flavour(folder: Path, recipe: Recipe) -> Backend:
    import mlflow

    saved = mlflow.models.Model.load(str(folder))
    flavours = saved.flavors
    if "sklearn" in flavours:
        recipe.require("sklearn", "A scikit-learn model", "sklearn")
        with sklearn_model.one_version_warning(folder):
            return as_backend(mlflow.sklearn.load_model(str(folder)), recipe.task, recipe.max_length)
    if "spacy" in flavours:
        return as_backend(mlflow.spacy.load_model(str(folder)), recipe.task, recipe.max_length)
    if flavours.get("transformers", {}).get("task") in _CLASSIFYING_TASKS:
        recipe.require("hf", "A Hugging Face model", "torch", "transformers")
        import transformers

        transformers.logging.disable_progress_bar()
        return as_backend(
            mlflow.transformers.load_model(str(folder), **_call_settings(saved)), recipe.task, recipe.max_length
        )
    if _PYFUNC not in flavours:
        raise AlteronError(
            f"It has no {_PYFUNC} flavour, only {listing(flavours)}. Write a loader that loads and calls it."
        )
    return pyfunc.wrap(mlflow.pyfunc.load_model(str(folder)), recipe.task)


def _call_settings(saved: Any) -> Mapping[str, Any]:
    """Return what MLflow passes to a transformers pipeline on every call, such as `truncation`.

    That is the model's `model_config`, and over it the defaults of its signature's params.
    """
    config = saved.flavors.get(_PYFUNC, {}).get("config") or {}
    params = saved.get_params_schema() or ()
    return {**config, **{param.name: param.default for param in params}}


def load_tokenizer(recipe: Recipe) -> Any:
    """Load the tokenizer that the transformers flavour keeps beside its model. Fail for any other flavour."""
    folder = Path(recipe.folder or "", "components", "tokenizer")
    if not folder.is_dir():
        raise AlteronError("It shows no tokenizer. Of MLflow's flavours, only transformers saves one.")
    recipe.require("hf", "A Hugging Face tokenizer", "transformers")
    return huggingface.load_tokenizer(str(folder), None)
