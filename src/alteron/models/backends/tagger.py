"""Token classifiers, from transformers or ONNX, as taggers of entities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from alteron.models.backends.batching import BatchLimits
from alteron.models.backends.lexicon import Lexicon
from alteron.models.backends.reader import TokenizerView
from alteron.models.backends.tokens import Features, digest, longest_texts_first
from alteron.task.entities import Span, spans_of_tags
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.task import Task

_AT_A_TIME = 256  # texts whose tokens are in memory


class TokenClassifier(Protocol):
    """A model that gives each token a tag."""

    labels: list[str]
    limits: BatchLimits

    def reader(self) -> TokenizerView:
        """Return a view of its tokenizer."""

    def lexicon(self) -> Lexicon:
        """Return its vocabulary."""

    def windows(self, text: str) -> list[tuple[Features, Any]]:
        """Return a text in pieces that fit the model, each as features and as a tokenizers.Encoding."""

    def outputs(self, longest_first: Sequence[Features]) -> Any:
        """Return the logits of a batch as an array."""


class TaggerBackend:
    """A backend that reads entities off a token classifier. A word has the tag of its first token, as in training.

    Texts with the same tokens can have other offsets, so every distinct text is run. A long one is tagged in pieces.
    """

    def __init__(self, model: TokenClassifier, task: Task) -> None:
        self._model, self._task = model, task
        self.labels = sorted({span.label for tag in model.labels for span in spans_of_tags([tag], [(0, 1)])})
        self.hardware = getattr(model, "hardware", "")
        self.reader, self.lexicon = model.reader, model.lexicon

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its entities."""
        ordered = longest_texts_first(inputs)
        for start in range(0, len(ordered), _AT_A_TIME):
            windows = {texts: self._model.windows(texts[0]) for texts in ordered[start : start + _AT_A_TIME]}
            tags = iter(self._tags([features for pieces in windows.values() for features, _ in pieces], batch_size))
            for texts, pieces in windows.items():
                spans = _entities([(encoding, next(tags)) for _, encoding in pieces])
                tokens = digest([features for features, _ in pieces])
                yield texts, Output(*self._task.read_result(spans, texts[0]), tokens)

    def _tags(self, sequences: Sequence[Features], batch_size: int | None) -> list[list[str]]:
        """Return the tag of each token of each sequence."""
        waiting = sorted(range(len(sequences)), key=lambda at: -len(sequences[at]["input_ids"]))
        tags: dict[int, list[str]] = {}
        while waiting:
            size = self._model.limits.rows(sequences[waiting[0]], batch_size)
            batch, waiting = waiting[:size], waiting[size:]
            logits = self._model.outputs([sequences[at] for at in batch])
            if logits.ndim != 3 or (logits != logits).any():
                raise ValueError("its logits hold NaN, or are not one row for each token")
            for at, best in zip(batch, logits.argmax(-1).tolist()):
                tags[at] = [self._model.labels[index] for index in best]
        return [tags[at] for at in range(len(sequences))]


def _entities(pieces: Sequence[tuple[Any, Sequence[str]]]) -> list[Span]:
    words: dict[int, Span] = {}
    for encoding, tags in pieces:
        for word, (start, end), tag in zip(encoding.word_ids, encoding.offsets, tags):
            if word is not None and start < end:
                words[word] = words.get(word, Span(start, end, tag))._replace(end=end)
    return spans_of_tags((each.label for each in words.values()), ((each.start, each.end) for each in words.values()))
