"""Calling a user's loader, and finding the backend for what it returns."""

from __future__ import annotations

import importlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from alteron.errors import AlteronError, excerpt, unknown
from alteron.models.backends import huggingface, sklearn_model, spacy_model
from alteron.models.backends.backend import Backend
from alteron.models.backends.function import CallableBackend
from alteron.models.backends.recipe import Recipe
from alteron.models.backends.tokens import is_transformers
from alteron.task.task import Task

_LOADER_MODULE = "alteron_loader"


def _comes_from(model: object, library: str) -> bool:
    """Tell whether a model's class, or a base of it, is from a library, without importing that library."""
    return any(kind.__module__.partition(".")[0] == library for kind in type(model).__mro__)


def as_backend(loaded: Any, task: Task, max_length: int | None) -> Backend:
    """Return the backend for a live model, or for what a loader returned."""
    model, tokenizer = loaded if isinstance(loaded, tuple) and len(loaded) == 2 else (loaded, None)
    if hasattr(model, "predict_many"):
        return CallableBackend(model.predict_many, task, tokenizer)
    if _comes_from(model, "sklearn"):
        return sklearn_model.wrap(model, task)
    if _comes_from(model, "spacy"):
        return spacy_model.wrap(model, task)
    if _comes_from(model, "transformers") and is_transformers(model, "Pipeline"):
        return huggingface.wrap_pipeline(model, task, max_length)
    if is_transformers(model, "PreTrainedModel") or _comes_from(model, "peft"):
        if tokenizer is None:
            raise AlteronError("It is a transformers model alone. Give (model, tokenizer).")
        return huggingface.wrap(model, tokenizer, task, max_length)
    if not callable(model):
        raise AlteronError(
            f"{excerpt(loaded)} is not a model. Give a function of a list of inputs, an object with predict_many, "
            "a transformers model with its tokenizer, or a pipeline from transformers, scikit-learn or spaCy."
        )
    return CallableBackend(model, task, tokenizer)


def call_loader(recipe: Recipe) -> object:
    """Import the loader, with the modules beside it within reach, and return its result."""
    sys.path.insert(0, str(Path(recipe.file).resolve().parent if recipe.file else Path.cwd()))
    module = _run_file(Path(recipe.file)) if recipe.file else importlib.import_module(recipe.module or "")
    function = getattr(module, recipe.function, None)
    if not callable(function):
        defined = [name for name, value in vars(module).items() if inspect.isfunction(value)]
        raise AlteronError(f"{recipe.file or recipe.module}: {unknown('function', recipe.function, defined)}")
    return function(**_arguments(function, recipe))


def _run_file(path: Path) -> ModuleType:
    """Run a file as a module. Under its own name, the processes that it starts can import its functions too."""
    name = path.stem if path.stem.isidentifier() and path.stem not in sys.modules else _LOADER_MODULE
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path.resolve())
    exec(compile(path.read_bytes(), module.__file__, "exec", dont_inherit=True), vars(module))
    return module


def _arguments(function: Callable[..., object], recipe: Recipe) -> dict[str, object]:
    """Return those of `model_version` and `model_dir` that a loader takes. Fail if it needs any other."""
    available: dict[str, object] = {"model_version": recipe.version}
    if recipe.folder:
        available["model_dir"] = Path(recipe.folder)
    parameters = inspect.signature(function).parameters
    for name, parameter in parameters.items():
        variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if name not in available and parameter.default is parameter.empty and not variadic:
            fix = "Give the model's folder too." if name == "model_dir" else "It may take model_dir and model_version."
            loader = f"{recipe.file or recipe.module}:{recipe.function}"
            raise AlteronError(f"The loader {loader} needs the argument {name!r}. {fix}")
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return available
    return {name: value for name, value in available.items() if name in parameters}
