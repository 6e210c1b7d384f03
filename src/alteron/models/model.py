"""A loaded model whose every answer is checked."""

import traceback
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path
from typing import Literal

from alteron.console import track
from alteron.corpus.expectations import SCORE_PLACES
from alteron.corpus.generate import Tokenize
from alteron.errors import AlteronError, excerpt, listing
from alteron.models import huggingface
from alteron.models.backend import Backend, Prediction
from alteron.models.identity import fingerprint
from alteron.models.imports import ImportScope
from alteron.models.loader import as_backend, call_loader
from alteron.models.spec import MODEL_FILE, ModelSpec
from alteron.models.tokens import token_digests
from alteron.sources.source import Texts, label_name

Stability = Literal["stable", "batch-dependent", "random"]

_Running = Callable[[], AbstractContextManager[None]]


@dataclass(frozen=True)
class Model:
    spec: ModelSpec
    fingerprint: str
    backend: Backend
    running: _Running
    labels: Collection[str]
    """The data's labels, which are the only answers allowed."""
    batch_size: int | None
    stability: Stability = "stable"

    @property
    def repeats_itself(self) -> bool:
        return self.stability == "stable" or (self.stability == "batch-dependent" and self.batch_size == 1)

    def predict(self, inputs: Sequence[Texts]) -> dict[Texts, Prediction]:
        distinct = list(dict.fromkeys(inputs))
        renamed = {label_name(own): label_name(ours) for own, ours in self.spec.options.labels.items()}
        predictions = {}
        with self.running():
            answers = self.backend.predict(distinct, self.batch_size)
            for texts, raw in track(answers, f"Running {self.spec.version}", len(distinct)):
                label = renamed.get(label_name(raw.label), label_name(raw.label))
                predictions[texts] = replace(raw, label=label, score=round(raw.score, SCORE_PLACES))
                self._check(texts, predictions[texts])
        return predictions

    def _check(self, texts: Texts, prediction: Prediction) -> None:
        if not 0 <= prediction.score <= 1:
            score = "NaN" if isnan(prediction.score) else prediction.score
            raise AlteronError(
                f"It returned the score {score} for {excerpt(texts[0])}. Scores must be probabilities, from 0 to 1."
            )
        if prediction.label not in self.labels:
            raise AlteronError(
                f"It returned the unknown label {excerpt(prediction.label)}; the data has {listing(self.labels)}. "
                f"Labels are matched by name: map the model's to the data's under `labels:` in its {MODEL_FILE}."
            )


def load_model(spec: ModelSpec, labels: Collection[str]) -> Model:
    running = _running(spec)
    with running():
        if spec.loader:
            identity = fingerprint(spec, None)
            backend = as_backend(call_loader(spec.loader, spec), spec.options.max_length)
        else:
            location, commit = huggingface.locate(spec)
            identity = fingerprint(spec, commit)
            backend = huggingface.load(location, commit, spec.options.max_length)
    return Model(spec, identity, backend, running, labels, spec.options.batch_size)


def load_tokenizer(spec: ModelSpec) -> Tokenize:
    """A model's tokenizer alone. A loader may return it by itself, or as the second of a pair."""
    running = _running(spec)
    with running():
        loaded = (
            call_loader(spec.loader, spec) if spec.loader else huggingface.load_tokenizer(*huggingface.locate(spec))
        )

    def tokenize(inputs: Sequence[Texts]) -> Sequence[Hashable]:
        with running():
            return token_digests(loaded[-1] if isinstance(loaded, tuple) else loaded, inputs)

    return tokenize


def _running(spec: ModelSpec) -> _Running:
    """The context for all of a model's code: its own modules can be imported, and every error names it."""
    module = spec.loader.module if spec.loader else None
    scope = ImportScope(module.parent if isinstance(module, Path) else Path()).active if module else nullcontext

    @contextmanager
    def running() -> Iterator[None]:
        try:
            with scope():
                yield
        except AlteronError as error:
            raise AlteronError(f"Model {spec.version}: {error}") from error
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a model's sys.exit(0) must not read as a pass
            frame = traceback.extract_tb(error.__traceback__)[-1]
            raise AlteronError(
                f"Model {spec.version}: it raised {type(error).__name__}: {error} "
                f"({frame.filename}, line {frame.lineno}). Fix the model's files or its loader."
            ) from error

    return running
