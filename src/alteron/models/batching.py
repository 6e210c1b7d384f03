"""Running a model of tokens on as little as possible, whatever its runtime."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from alteron.models.backend import Prediction
from alteron.models.tokens import Features, digest
from alteron.sources.source import Texts

# Tokens a batch, padding included. A CPU is fastest while a batch fits its cache; an accelerator wants more.
CPU_BUDGET = 2048
ACCELERATOR_BUDGET = 32_768
ONE_AT_A_TIME = 1
NO_LIMIT = 1_000_000  # a tokenizer without a limit reports an enormous one
ONE_OUTPUT = "The model has one output, so it is no classifier. Wrap it in a loader that gives labels."

_CHUNK = 20_000  # inputs tokenised at a time, which bounds memory


@dataclass
class TokenBatcher:
    """Runs each distinct token sequence once, in batches of like length."""

    encode: Callable[[Sequence[Texts], int | None], Sequence[Features]]
    """Tokenises without padding, and cuts to the given length if there is one."""
    forward: Callable[[Sequence[Features]], list[tuple[str, float]]]
    """Pads a batch, and gives each member's label and score."""
    max_length: int
    budget: int
    out_of_memory: tuple[type[Exception], ...] = ()

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Prediction]]:
        ordered = sorted(inputs, key=lambda texts: -sum(map(len, texts)))
        for start in range(0, len(ordered), _CHUNK):
            features: dict[bytes, Features] = {}
            waiting: defaultdict[bytes, list[tuple[Texts, bool]]] = defaultdict(list)
            for texts, encoded, truncated in self._fit(ordered[start : start + _CHUNK]):
                features[key := digest(encoded)] = encoded
                waiting[key].append((texts, truncated))
            keys = sorted(features, key=lambda key: -len(features[key]["input_ids"]))
            answers = self._classify([features[key] for key in keys], batch_size or len(keys))
            for key, (label, score) in zip(keys, answers, strict=True):
                for texts, truncated in waiting[key]:
                    yield texts, Prediction(label, score, key, truncated)

    def _fit(self, inputs: Sequence[Texts]) -> Iterator[tuple[Texts, Features, bool]]:
        too_long = []
        for texts, encoded in zip(inputs, self.encode(inputs, None), strict=True):
            if len(encoded["input_ids"]) > self.max_length:
                too_long.append(texts)
            else:
                yield texts, encoded, False
        for texts, encoded in zip(too_long, self.encode(too_long, self.max_length), strict=True):
            yield texts, encoded, True

    def _classify(self, longest_first: Sequence[Features], most: int) -> Iterator[tuple[str, float]]:
        done = 0
        while done < len(longest_first):
            length = max(1, len(longest_first[done]["input_ids"]))
            batch = longest_first[done : done + min(most, max(1, self.budget // length))]
            try:
                answers = self.forward(batch)
            except self.out_of_memory:
                if len(batch) == 1:
                    raise
                self.budget = len(batch) * length // 2
                continue
            done += len(batch)
            yield from answers
