"""Cutting a model's work into shards of whole batches, the very ones that a single process would run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from alteron.console import say
from alteron.errors import AlteronError
from alteron.models.backends.batching import ACCELERATOR_BUDGET, CPU_BUDGET, BatchLimits, OutputsByTokens
from alteron.models.backends.tokens import Features, longest_texts_first
from alteron.models.cluster.actor import Actor, Job, Parcel, software
from alteron.models.local import LocalBackend
from alteron.models.model import Model, naming_errors
from alteron.models.placement import Cluster
from alteron.models.worker.watch import signature
from alteron.task.inputs import Texts
from alteron.task.output import Output

_COMPARED = 8  # inputs that every worker must answer as the driver does
_BATCH = 32
_SHARDS, _MOST_INPUTS = 256, 1024  # small, since a killed run loses those under way; not so small that Ray's cost shows


@dataclass(frozen=True)
class _Shard:
    """One task for a worker: texts, or token sequences with their digests as `keys`."""

    payload: list[Any]
    keys: Sequence[bytes] = ()


def run_on_cluster(model: Model, sample: Sequence[Texts]) -> Model:
    """Return the model set to run on its spec's cluster, or unchanged if it has none or is not a local model.

    Each worker must answer the first few of `sample` as this process does. Probe the model first, so that workers treat
    it as this process would.
    """
    spec = model.spec
    if not spec.cluster:
        return model
    if not model.local:
        say(f"{spec.version} does not run on this machine, so Ray is not used for it.")
        return model
    return replace(model, workers=_ShardedRunner(model, model.local, spec.cluster, sample[:_COMPARED]))


@dataclass
class _ShardedRunner:
    """Runs one local model on a cluster, shard by shard."""

    model: Model
    local: LocalBackend
    cluster: Cluster
    sample: Sequence[Texts]

    def predict(self, inputs: Sequence[Texts], known: OutputsByTokens) -> Iterator[tuple[Texts, Output]]:
        """Connect to the cluster now, and return an iterator that runs the inputs and yields each with its output."""
        parcel = self._parcel
        if limits := self.local.description.batch_limits:
            return self._by_tokens(parcel, limits, inputs, known)
        results = self._run(parcel, _text_shards(inputs, self.model.batch_size or _BATCH))
        return (pair for shard, answers in results for pair in zip(shard.payload, answers, strict=True))

    @cached_property
    def _parcel(self) -> Parcel:
        capacity, model = self.cluster.capacity, self.model
        import ray

        spec = replace(model.spec, cluster=None)
        with naming_errors(spec):
            answers = dict(model.backend.predict(self.sample, model.batch_size)) if model.repeats_itself else {}
            job = Job(spec, model.batch_size, model.fingerprint, software(self.local), model.reads(), answers)
            try:
                pickled = ray.cloudpickle.dumps(job)
            except Exception as error:
                raise AlteronError(f"It cannot be sent to Ray's workers ({error}). Give it as a loader.") from error
        threads = "1 thread" if capacity.threads == 1 else f"{capacity.threads} threads"
        each = "a GPU" if capacity.gpus else threads
        say(f"Running {spec.version} on Ray. Workers: up to {capacity.workers}, with {each} each.")
        return Parcel(uuid4().hex, str(Path.cwd()), replace(spec, live=None), [ray.put(pickled)])

    def _run(self, parcel: Parcel, shards: Iterator[_Shard]) -> Iterator[tuple[_Shard, list[Any]]]:
        for shard, result in self.cluster.run(Actor, parcel, shards):
            if isinstance(result, AlteronError):
                raise result
            results, accesses = result
            for path, access in accesses.items():  # the answers rest on these too, as this machine has them
                self.local.runner.accesses.setdefault(path, access._replace(signature=signature(path)))
            yield shard, results

    def _by_tokens(
        self, parcel: Parcel, limits: BatchLimits, inputs: Sequence[Texts], known: OutputsByTokens
    ) -> Iterator[tuple[Texts, Output]]:
        """Tokenise here, and send the workers each token sequence that is not known yet, once."""
        answers: dict[bytes, tuple[str, float | None]] = {}
        owed: dict[bytes, list[tuple[Texts, bool]]] = defaultdict(list)
        enough = ACCELERATOR_BUDGET if self.cluster.capacity.gpus else CPU_BUDGET

        def shards() -> Iterator[_Shard]:
            for chunk in self.local.runner.ask("tokenise", list(inputs)):
                answers.update({key: (known[key].label, known[key].score) for key in chunk if key in known})
                fresh = {key: one.features for key, one in chunk.items() if key not in answers and key not in owed}
                for key, one in chunk.items():
                    owed[key] += one.inputs
                yield from _token_shards(fresh, limits, self.model.batch_size, enough)

        def settle(keys: Sequence[bytes]) -> Iterator[tuple[Texts, Output]]:
            for key in keys:
                for texts, truncated in owed.pop(key):
                    yield texts, Output(*answers[key], key, truncated)

        for shard, results in self._run(parcel, shards()):
            answers.update(zip(shard.keys, results, strict=True))
            yield from settle(shard.keys)
        yield from settle(list(owed))


def _text_shards(inputs: Sequence[Texts], batch: int) -> Iterator[_Shard]:
    """Cut inputs, longest first, into shards whose size is a multiple of `batch`."""
    ordered = longest_texts_first(inputs)
    wanted = max(_BATCH, min(_MOST_INPUTS, len(ordered) // _SHARDS))
    size = batch * max(1, wanted // batch)
    return (_Shard(ordered[start : start + size]) for start in range(0, len(ordered), size))


def _token_shards(
    fresh: dict[bytes, Features], limits: BatchLimits, batch_size: int | None, enough: int
) -> Iterator[_Shard]:
    """Cut sequences, longest first, into shards. Each ends with the batch that brings it to `enough` tokens."""
    keys = sorted(fresh, key=lambda key: -len(fresh[key]["input_ids"]))
    start = end = tokens = 0
    while end < len(keys):
        longest = fresh[keys[end]]
        rows = limits.rows(longest, batch_size)
        end, tokens = end + rows, tokens + rows * len(longest["input_ids"])
        if tokens >= enough or end >= len(keys):
            yield _Shard([fresh[key] for key in keys[start:end]], keys[start:end])
            start, tokens = end, 0
