"""Running a model of tokens on as little as possible, whatever its runtime."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from alteron.errors import AlteronError, excerpt
from alteron.models.backends.tokens import Features, digest, longest_texts_first
from alteron.task.inputs import Texts
from alteron.task.output import Output

# Tokens a batch, padding included. A CPU is fastest while a batch fits its cache; an accelerator wants more.
CPU_BUDGET = 2048
ACCELERATOR_BUDGET = 32_768
ONE_AT_A_TIME = 1
NO_LIMIT = 1_000_000  # a tokenizer without a limit reports an enormous one

_CHUNK = 500_000  # characters tokenised at a time, which bounds memory

OutputsByTokens = Mapping[Hashable, Output]
"""Answers by their `tokens`."""


@dataclass(frozen=True)
class TokenSequence:
    """One distinct token sequence, with the inputs that are tokenised to it."""

    features: Features
    inputs: list[tuple[Texts, bool]]
    """All that come to it, each with whether it was cut."""


@dataclass(frozen=True)
class BatchLimits:
    """The most tokens, and the most sequences, that one batch may hold."""

    tokens: int
    """Padding included."""
    most_rows: int | None = None

    def rows(self, longest: Features, batch_size: int | None) -> int:
        """Return how many sequences a batch takes, given its longest."""
        fitting = max(1, self.tokens // max(1, len(longest["input_ids"])))
        return min(filter(None, (fitting, batch_size, self.most_rows)))


class TokenBackend(ABC):
    """The base of backends that tokenise. It runs each distinct token sequence once, in batches of like length."""

    max_length: int
    positions: int
    """The most tokens that the model can take."""
    limits: BatchLimits

    @abstractmethod
    def _encode(self, inputs: Sequence[Texts], limit: int | None) -> Sequence[Features]:
        """Tokenise without padding, and cut to `limit` if there is one."""

    @abstractmethod
    def _forward(self, batch: Sequence[Features]) -> Sequence[tuple[str, float | None]]:
        """Run one batch, whose longest member comes first, and return each member's label and score."""

    def predict(
        self, inputs: Sequence[Texts], batch_size: int | None, known: OutputsByTokens | None = None
    ) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output, in any order. Only token sequences that are not in `known` are run."""
        known, answers = known or {}, dict[Hashable, Output]()
        for chunk in self.tokenise(inputs):
            answers |= {key: known[key] for key in chunk if key in known}
            keys = sorted(chunk, key=lambda key: (key not in answers, -len(chunk[key].features["input_ids"])))
            fresh = self.classify([chunk[key].features for key in keys if key not in answers], batch_size)
            for key in keys:
                if key not in answers:
                    answers[key] = Output(*next(fresh))
                for texts, truncated in chunk[key].inputs:
                    yield texts, Output(answers[key].label, answers[key].score, key, truncated)

    def tokenise(self, inputs: Sequence[Texts]) -> Iterator[dict[bytes, TokenSequence]]:
        """Yield the inputs' distinct token sequences by their digests, chunk by chunk, longest texts first.

        Inputs are cut to `max_length`, and one that still exceeds the model's positions is an error. Each chunk is
        tokenised while the caller works on the one before.
        """
        from concurrent.futures import ThreadPoolExecutor  # which every worker would otherwise wait for

        with ThreadPoolExecutor(1) as ahead:
            last = None
            for chunk in _chunks(longest_texts_first(inputs)):
                coming = ahead.submit(self._group, chunk)
                if last:
                    yield last.result()
                last = coming
            if last:
                yield last.result()

    def _group(self, inputs: Sequence[Texts]) -> dict[bytes, TokenSequence]:
        encoded = dict(zip(inputs, self._encode(inputs, None)))
        too_long = [texts for texts in inputs if len(encoded[texts]["input_ids"]) > self.max_length]
        cut = dict(zip(too_long, self._encode(too_long, self.max_length)))
        groups: dict[bytes, TokenSequence] = {}
        for texts, features in (encoded | cut).items():
            if len(features["input_ids"]) > self.positions:
                raise AlteronError(
                    f"{excerpt(texts[0], 40)} has {len(features['input_ids']):,} tokens, and the model has "
                    f"positions for {self.positions:,}, so it fails on such inputs as it ships. Cut them to that "
                    "length, with `max_length` or a pipeline's `truncation`."
                )
            groups.setdefault(digest(features), TokenSequence(features, [])).inputs.append((texts, texts in cut))
        return groups

    def classify(self, longest_first: Sequence[Features], batch_size: int | None) -> Iterator[tuple[str, float | None]]:
        """Yield each sequence's label and score, in order.

        A batch that runs out of memory is halved, and tried again.
        """
        done = 0
        while done < len(longest_first):
            batch = longest_first[done : done + self.limits.rows(longest_first[done], batch_size)]
            try:
                answers = self._forward(batch)
            except RuntimeError as error:
                if len(batch) == 1 or not _is_out_of_memory(error):
                    raise
                self.limits = replace(self.limits, tokens=len(batch) * len(batch[0]["input_ids"]) // 2)
                continue
            done += len(batch)
            yield from answers


def _is_out_of_memory(error: RuntimeError) -> bool:
    """Tell whether an error means that memory ran out. CUDA has a class for it; MPS and the CPU only say so."""
    message_says_so = "out of memory" in str(error) or "can't allocate memory" in str(error)
    return message_says_so or type(error).__name__ == "OutOfMemoryError"


def _chunks(inputs: Sequence[Texts]) -> Iterator[list[Texts]]:
    chunks, size = defaultdict(list), 0
    for texts in inputs:
        chunks[size // _CHUNK].append(texts)
        size += sum(map(len, texts))
    yield from chunks.values()
