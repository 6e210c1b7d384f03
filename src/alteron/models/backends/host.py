"""Loading one local model, and everything that can then be asked of it."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError
from alteron.masking import mask
from alteron.models.backends import huggingface, onnx_model, sklearn_model, spacy_model
from alteron.models.backends.backend import Backend
from alteron.models.backends.batching import BatchLimits, OutputsByTokens, TokenBackend, TokenSequence
from alteron.models.backends.lexicon import Lexicon, ShowsLexicon
from alteron.models.backends.loader import as_backend, call_loader
from alteron.models.backends.packaged import mlflow_model, sentence_model
from alteron.models.backends.reader import ShowsTokens, TokenizerView
from alteron.models.backends.recipe import Recipe
from alteron.models.backends.tokens import Features, token_digests
from alteron.task.inputs import Texts
from alteron.task.output import Output


@dataclass(frozen=True)
class ModelDescription:
    """What is known of a model once it is loaded."""

    labels: Sequence[str]
    """Every answer that it can give. Empty if that is not known."""
    hardware: str
    commit: str | None
    """For a model from the hub."""
    batch_limits: BatchLimits | None
    """For a model that runs on token sequences."""


class Host:
    """The holder of one local model, whose methods are the requests that the model's process answers.

    Each method yields its results, so that one mechanism can carry them all to another process.
    """

    _backend: Backend
    _tokens: Callable[[Sequence[Texts]], Sequence[Hashable]]
    _reader: TokenizerView | None

    def answer(self, method: str, arguments: Sequence[object]) -> Iterator[Any]:
        """Yield the results of one of the methods below. Whatever the model raises becomes an AlteronError."""
        with model_errors():
            yield from getattr(self, method)(*arguments)

    def load(self, recipe: Recipe) -> Iterator[ModelDescription]:
        """Load the model that a recipe describes, keep it, and yield its description."""
        backend, commit = _load_backend(recipe)
        self._backend = backend
        limits = backend.limits if isinstance(backend, TokenBackend) else None
        yield ModelDescription(list(getattr(backend, "labels", ())), getattr(backend, "hardware", ""), commit, limits)

    def predict(
        self, inputs: Sequence[Texts], batch_size: int | None, known: OutputsByTokens
    ) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output. A model of tokens does not run the sequences in `known` again."""
        if isinstance(self._backend, TokenBackend):
            return self._backend.predict(inputs, batch_size, known)
        return self._backend.predict(inputs, batch_size)

    def classes(self) -> Iterator[str]:
        """Yield every label that the model can give, as far as it has shown that by now."""
        yield from getattr(self._backend, "labels", ())

    def tokenise(self, inputs: Sequence[Texts]) -> Iterator[dict[bytes, TokenSequence]]:
        """Yield the inputs' distinct token sequences by their digests, chunk by chunk. Only for a model of tokens."""
        assert isinstance(self._backend, TokenBackend)
        return self._backend.tokenise(inputs)

    def classify(self, longest_first: Sequence[Features], batch_size: int | None) -> Iterator[tuple[str, float | None]]:
        """Yield the label and the score of each token sequence, in order. Only for a model of tokens."""
        assert isinstance(self._backend, TokenBackend)
        return self._backend.classify(longest_first, batch_size)

    def reader(self) -> Iterator[TokenizerView | None]:
        """Yield the tokenizer's settings, or None if the model shows none. Its function stays here, behind `split`."""
        self._reader = self._backend.reader() if isinstance(self._backend, ShowsTokens) else None
        yield replace(self._reader, split=_split_elsewhere) if self._reader else None

    def split(self, inputs: Sequence[Texts]) -> Iterator[list[str]]:
        """Yield each input's tokens as strings. `reader` must have been asked first."""
        assert self._reader
        yield from self._reader.split(inputs)

    def lexicon(self) -> Iterator[Lexicon | None]:
        """Yield the model's vocabulary with its weights, or None if it shows none."""
        yield self._backend.lexicon() if isinstance(self._backend, ShowsLexicon) else None

    def network(self) -> Iterator[str | None]:
        """Yield a hash of the model without its tokenizer, or None if it cannot be told apart from other code."""
        yield self._backend.network() if isinstance(self._backend, huggingface.TransformersBackend) else None

    def load_tokenizer(self, recipe: Recipe) -> Iterator[None]:
        """Load only the tokenizer of a recipe's model, for `token_keys`, and yield None when that is done."""
        self._tokens = _load_tokens(recipe)
        yield None

    def token_keys(self, inputs: Sequence[Texts]) -> Iterator[Hashable]:
        """Yield a key for each input, equal for those with the same tokens. `load_tokenizer` must come first."""
        yield from self._tokens(inputs)


def _split_elsewhere(inputs: Sequence[Texts]) -> list[list[str]]:
    raise RuntimeError("Only the model's host can split a text.")


@contextmanager
def model_errors() -> Iterator[None]:
    """Turn whatever a model raises into an AlteronError, so that its sys.exit(0) cannot read as a pass."""
    try:
        yield
    except (AlteronError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise AlteronError(
            f"it raised {type(error).__name__}: {mask(str(error))} ({frame.filename}, line {frame.lineno}). "
            "Fix the model's files or its loader."
        ) from error


def _load_backend(recipe: Recipe) -> tuple[Backend, str | None]:
    """Return the backend and, for a model from the hub, its commit."""
    file = Path(recipe.file or "")
    if recipe.kind == "live":
        return as_backend(recipe.live, recipe.task, recipe.max_length), None
    if recipe.kind == "loader":
        return as_backend(call_loader(recipe), recipe.task, recipe.max_length), None
    if recipe.kind == "onnx":
        recipe.require("onnx", "An ONNX model", "onnxruntime", "tokenizers")
        return onnx_model.load(file, recipe.max_length, recipe.task), None
    if recipe.kind == "sklearn":
        reader = "skops" if file.suffix.lower() == ".skops" else "joblib"
        recipe.require("sklearn", "A scikit-learn model", "sklearn", reader)
        return sklearn_model.wrap(sklearn_model.read(file, recipe.trusted_types), recipe.task), None
    if recipe.kind == "spacy":
        return spacy_model.load(Path(recipe.folder or ""), recipe.task), None
    if recipe.kind == "mlflow":
        return mlflow_model.load(recipe), None
    if recipe.kind == "sentence-transformers":
        return sentence_model.load(recipe), None
    location, commit = huggingface.locate(recipe)
    return huggingface.load(location, commit, recipe.max_length, recipe.task, recipe.file), commit


def _load_tokens(recipe: Recipe) -> Callable[[Sequence[Texts]], Sequence[Hashable]]:
    """Load the tokenizer alone. A loader may return it by itself, or as the second of a pair."""
    if recipe.kind == "loader":
        loaded = call_loader(recipe)
        return partial(token_digests, loaded[-1] if isinstance(loaded, tuple) else loaded)
    if recipe.kind == "onnx":
        recipe.require("onnx", "An ONNX model's tokenizer", "tokenizers")
        return onnx_model.load_tokenizer(Path(recipe.file or ""))
    if recipe.kind == "mlflow":
        return partial(token_digests, mlflow_model.load_tokenizer(recipe))
    return partial(token_digests, huggingface.load_tokenizer(*huggingface.locate(recipe)))
