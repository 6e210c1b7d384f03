"""A loaded model whose every answer is checked."""

import traceback
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from alteron.console import track
from alteron.corpus.expectations import SCORE_PLACES
from alteron.corpus.generate import Tokenize
from alteron.errors import AlteronError, excerpt, listing
from alteron.models import huggingface
from alteron.models.backend import Backend, Prediction
from alteron.models.identity import fingerprint
from alteron.models.loader import as_backend, call_loader
from alteron.models.spec import MODEL_FILE, ModelSpec
from alteron.models.tokens import token_digests
from alteron.sources.source import Texts, label_name


@dataclass(frozen=True)
class Model:
    spec: ModelSpec
    fingerprint: str
    backend: Backend
    labels: Collection[str]
    """The data's labels, which are the only answers allowed."""

    def predict(self, inputs: Sequence[Texts]) -> dict[Texts, Prediction]:
        distinct = list(dict.fromkeys(inputs))
        renamed = {label_name(own): label_name(ours) for own, ours in self.spec.options.labels.items()}
        predictions = {}
        with _blamed_on(self.spec):
            for texts, raw in track(self.backend.predict(distinct), f"Running {self.spec.version}", len(distinct)):
                label = renamed.get(label_name(raw.label), label_name(raw.label))
                predictions[texts] = self._checked(
                    texts, replace(raw, label=label, score=round(raw.score, SCORE_PLACES))
                )
        return predictions

    def _checked(self, texts: Texts, prediction: Prediction) -> Prediction:
        if not 0 <= prediction.score <= 1:
            score = "NaN" if prediction.score != prediction.score else prediction.score
            raise AlteronError(
                f"It returned the score {score} for {excerpt(texts[0])}. Scores must be probabilities, from 0 to 1."
            )
        if prediction.label not in self.labels:
            raise AlteronError(
                f"It returned the unknown label {excerpt(prediction.label)}; the data has {listing(self.labels)}. "
                f"Labels are matched by name: map the model's to the data's under `labels:` in its {MODEL_FILE}."
            )
        return prediction


@contextmanager
def open_model(spec: ModelSpec, labels: Collection[str]) -> Iterator[Model]:
    with ExitStack() as stack:
        with _blamed_on(spec):
            if spec.loader:
                identity = fingerprint(spec, None)
                backend = as_backend(stack.enter_context(call_loader(spec.loader, spec)), spec.options.max_length)
            else:
                location, commit = huggingface.locate(spec)
                identity = fingerprint(spec, commit)
                backend = huggingface.load(location, commit, spec.options.max_length)
        yield Model(spec, identity, backend, labels)


@contextmanager
def open_tokenizer(spec: ModelSpec) -> Iterator[Tokenize]:
    """A model's tokenizer alone. A loader may return it by itself, or as the second of a pair."""
    with ExitStack() as stack:
        with _blamed_on(spec):
            if spec.loader:
                loaded: Any = stack.enter_context(call_loader(spec.loader, spec))
                tokenizer = loaded[-1] if isinstance(loaded, tuple) else loaded
            else:
                tokenizer = huggingface.load_tokenizer(*huggingface.locate(spec))

        def tokenize(inputs: Sequence[Texts]) -> Sequence[Hashable]:
            with _blamed_on(spec):
                return token_digests(tokenizer, inputs)

        yield tokenize


@contextmanager
def _blamed_on(spec: ModelSpec) -> Iterator[None]:
    """Name the model in every error. SystemExit counts: a model's sys.exit(0) must not read as a pass."""
    try:
        yield
    except AlteronError as error:
        raise AlteronError(f"Model {spec.version}: {error}") from error
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise AlteronError(
            f"Model {spec.version}: it raised {type(error).__name__}: {error} ({frame.filename}, line {frame.lineno}). "
            "Fix the model's files or its loader."
        ) from error
