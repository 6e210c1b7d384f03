"""Models of any framework, behind a user's function of a list of inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from alteron.errors import AlteronError, excerpt
from alteron.models.backends.lexicon import Lexicon, vocabulary_of
from alteron.models.backends.reader import TokenizerView, reader_of
from alteron.models.backends.tokens import longest_texts_first, token_digests
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.task import Task

_BATCH = 32
_ROUNDING = 0.02


class CallableBackend:
    """A backend that calls a user's function on lists of inputs.

    Every distinct input is run, even where tokens agree: the function may do more than its tokenizer shows.
    """

    def __init__(self, predict_many: Callable[[list[Any]], object], task: Task, tokenizer: object = None) -> None:
        self._predict_many = predict_many
        self._task = task
        self._advice = f"Return a list with, for each input, {task.result_form}."
        self._tokenizer = tokenizer
        self._scored: set[frozenset[str]] = set()

    @property
    def labels(self) -> list[str]:
        """Its labels, if every result so far gave a probability for the same ones, and those added up to 1."""
        return sorted(*self._scored) if len(self._scored) == 1 else []

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output, calling the function on `batch_size` of like length at a time (or 32).

        Within a batch the inputs keep their order: sorted ones would hide a function that sorts them and loses their
        places. Fail unless it returns, for each input, a result of the task's form.
        """
        ordered, places = longest_texts_first(inputs), {texts: at for at, texts in enumerate(inputs)}
        size = batch_size or _BATCH
        for start in range(0, len(ordered), size):
            batch = sorted(ordered[start : start + size], key=places.__getitem__)
            results = self._call(batch)
            if len(results) != len(batch):
                amount = "few" if len(results) < len(batch) else "many"
                raise AlteronError(
                    f"It returned too {amount} results: {len(results)} for {len(batch)} inputs. {self._advice}"
                )
            tokens = [None] * len(batch) if self._tokenizer is None else token_digests(self._tokenizer, batch)
            for texts, result, key in zip(batch, results, tokens):
                output = Output(*self._read(result, texts), key)
                if len(self._scored) < 2:
                    self._scored.add(_scored_labels(result, self._task))
                yield texts, output

    def _call(self, batch: Sequence[Texts]) -> list[object]:
        results = self._predict_many([texts[0] if len(texts) == 1 else self._task.by_field(texts) for texts in batch])
        if isinstance(results, (Mapping, str)) or not isinstance(results, Iterable):
            raise AlteronError(f"It returned {excerpt(results)}. {self._advice}")
        return list(results)

    def _read(self, result: Any, texts: Texts) -> tuple[str, float | None]:
        if getattr(result, "shape", None) == ():  # a NumPy or PyTorch scalar
            result = result.item()
        try:
            return self._task.read_result(result, texts[0])
        except (TypeError, ValueError) as error:
            raise AlteronError(f"It returned {excerpt(result)} for an input. {self._advice}") from error

    def reader(self) -> TokenizerView | None:
        """Return a view of the tokenizer that came with the function, or None if none did."""
        return None if self._tokenizer is None else reader_of(self._tokenizer)

    def lexicon(self) -> Lexicon | None:
        """Return the vocabulary of the tokenizer that came with the function, or None if it has none."""
        entries = vocabulary_of(self._tokenizer)
        return Lexicon(entries) if entries else None


def _scored_labels(result: Any, task: Task) -> frozenset[str]:
    """Return the labels of a valid result that gives each one's probability, and none for any other."""
    if not isinstance(result, Mapping) or "label" in result or len(result) < 2 or task.shape == "number":
        return frozenset()
    is_whole = not task.gives_one_class or abs(sum(map(float, result.values())) - 1) < _ROUNDING
    return frozenset(map(str, result)) if is_whole else frozenset()
