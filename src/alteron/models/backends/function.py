"""Models of any framework, behind a user's function of a list of inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import isfinite
from typing import Any

from alteron.errors import AlteronError, excerpt
from alteron.models.backends.lexicon import Lexicon, vocabulary_of
from alteron.models.backends.reader import TokenizerView, reader_of
from alteron.models.backends.tokens import longest_texts_first, token_digests
from alteron.task.inputs import Texts, by_field
from alteron.task.output import Output

_BATCH = 32
_ROUNDING = 0.02
_SHAPE = (
    'Return a list with, for each input, {"label": ..., "score": ...}, a mapping of label to probability, or a label.'
)


class CallableBackend:
    """A backend that calls a user's function on lists of inputs.

    Every distinct input is run, even where tokens agree: the function may do more than its tokenizer shows.
    """

    def __init__(self, predict_many: Callable[[list[Any]], object], tokenizer: object = None) -> None:
        self._predict_many = predict_many
        self._tokenizer = tokenizer
        self._scored: set[frozenset[str]] = set()

    @property
    def labels(self) -> list[str]:
        """Its labels, if every result so far gave a probability for the same ones, and those added up to 1."""
        return sorted(*self._scored) if len(self._scored) == 1 else []

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output, calling the function on `batch_size` of like length at a time (or 32).

        Within a batch the inputs keep their order: sorted ones would hide a function that sorts them and loses their
        places. Fail unless it returns, for each input, a label, a label with a score, or each label's probability.
        """
        ordered, places = longest_texts_first(inputs), {texts: at for at, texts in enumerate(inputs)}
        size = batch_size or _BATCH
        for start in range(0, len(ordered), size):
            batch = sorted(ordered[start : start + size], key=places.__getitem__)
            results = _as_list(self._predict_many([_as_argument(texts) for texts in batch]))
            if len(results) != len(batch):
                amount = "few" if len(results) < len(batch) else "many"
                raise AlteronError(
                    f"It returned too {amount} results: {len(results)} for {len(batch)} inputs. {_SHAPE}"
                )
            tokens = [None] * len(batch) if self._tokenizer is None else token_digests(self._tokenizer, batch)
            for texts, result, key in zip(batch, results, tokens):
                output = Output(*_read_result(result), key)
                if len(self._scored) < 2:
                    self._scored.add(_scored_labels(result))
                yield texts, output

    def reader(self) -> TokenizerView | None:
        """Return a view of the tokenizer that came with the function, or None if none did."""
        return None if self._tokenizer is None else reader_of(self._tokenizer)

    def lexicon(self) -> Lexicon | None:
        """Return the vocabulary of the tokenizer that came with the function, or None if it has none."""
        entries = vocabulary_of(self._tokenizer)
        return Lexicon(entries) if entries else None


def _as_argument(texts: Texts) -> str | dict[str, str]:
    return texts[0] if len(texts) == 1 else by_field(texts)


def _as_list(results: object) -> list[object]:
    if isinstance(results, (Mapping, str)) or not isinstance(results, Iterable):
        raise AlteronError(f"It returned {excerpt(results)}. {_SHAPE}")
    return list(results)


def _scored_labels(result: Any) -> frozenset[str]:
    """Return the labels of a valid result that gives each one's probability, and none for any other."""
    if not isinstance(result, Mapping) or "label" in result or len(result) < 2:
        return frozenset()
    return frozenset(map(str, result)) if abs(sum(map(float, result.values())) - 1) < _ROUNDING else frozenset()


def _read_result(result: Any) -> tuple[str, float | None]:
    """Return the label and the score in one of the function's results. A bare label has no score."""
    if getattr(result, "shape", None) == ():  # a NumPy or PyTorch scalar
        result = result.item()
    if isinstance(result, (str, int)) or (isinstance(result, float) and result.is_integer()):
        return str(result), None
    if not (isinstance(result, Mapping) and result):
        raise AlteronError(f"It returned {excerpt(result)} for an input. {_SHAPE}")
    try:
        if "label" in result:
            return str(result["label"]), None if result.keys() == {"label"} else float(result["score"])
        scores = sorted((str(label), float(score)) for label, score in result.items())
    except (KeyError, TypeError, ValueError) as error:
        raise AlteronError(f"It returned {excerpt(result)} for an input. {_SHAPE}") from error
    # Ties go by name, never by position. An impossible score wins, so that the caller sees it and refuses it.
    return max(scores, key=lambda item: item[1] if isfinite(item[1]) and item[1] >= 0 else float("inf"))
