"""A loaded model whose every answer is checked."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path
from typing import Protocol

from alteron.console import track
from alteron.errors import AlteronError, excerpt
from alteron.models.backends.backend import Backend
from alteron.models.backends.batching import OutputsByTokens
from alteron.models.backends.host import model_errors
from alteron.models.cache.memory import Memory
from alteron.models.identity import fingerprint, folder_state
from alteron.models.labels import LabelMap
from alteron.models.local import LocalBackend
from alteron.models.provenance import Provenance, Stability, repeats_itself
from alteron.models.reads import FileStates, files_read, wrote_into_itself
from alteron.models.spec import ModelSpec
from alteron.models.worker.protocol import Access
from alteron.task.inputs import Texts
from alteron.task.output import NO_ANSWER, SCORE_PLACES, Output


class ClusterRunner(Protocol):
    """Runs one model on a cluster's workers, in place of its backend."""

    def predict(self, inputs: Sequence[Texts], known: OutputsByTokens) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output, in any order. Token sequences in `known` are not run again."""


@dataclass(frozen=True)
class Model:
    """A loaded model that is ready for one corpus: it answers in the data's labels, with scores that are checked."""

    spec: ModelSpec
    fingerprint: str
    backend: Backend
    label_map: LabelMap
    examples: Mapping[Texts, str]
    """A few inputs with their labels, to find a mapping by if the labels do not match."""
    batch_size: int | None
    cache_key: str | None
    """None for a model whose answers may not be kept between runs."""
    stability: Stability = "stable"
    memory: Memory | None = None
    workers: ClusterRunner | None = None
    lenient: bool = False
    """Whether a label that the data lacks counts as no answer, and not as an error."""

    @property
    def repeats_itself(self) -> bool:
        """Whether an input always gets the same output: the model is stable, or batch-dependent and run singly."""
        return repeats_itself(self.stability, self.batch_size)

    @property
    def local(self) -> LocalBackend | None:
        """The backend if the model runs on this machine. None for an endpoint, an LLM or a file of answers."""
        return self.backend if isinstance(self.backend, LocalBackend) else None

    @property
    def accesses(self) -> Mapping[str, Access]:
        """What the model's process has done with each path so far. Empty if it has no process."""
        return self.local.runner.accesses if self.local else {}

    def reads(self) -> FileStates:
        """Return the state of each file outside its fingerprint that the model has read or looked for so far."""
        return files_read(self.spec, self.accesses) if self.local else {}

    def finish(self) -> Provenance:
        """End the model's process, and return what its answers rest on.

        If its files changed during the run, and not by its own writing, its answers leave the cache.
        """
        spec, local = self.spec, self.local
        if not local:
            return Provenance(folder=folder_state(spec.folder) if spec.folder else None)
        with naming_errors(spec):
            local.runner.finish()  # first, since its exit hooks may write files
        written = {Path(path).resolve() for path, access in self.accesses.items() if access.written}
        return Provenance(
            commit=local.description.commit,
            folder=folder_state(spec.folder, written) if spec.folder else None,
            environment=local.packages_sha256,
            left_as=self._recheck_fingerprint(local.description.commit),
            reads=self._all_reads(),
        )

    def _recheck_fingerprint(self, commit: str | None) -> str | None:
        """Return the new fingerprint if the model wrote into its own files, and otherwise None.

        If something else changed those files during the run, the model's cached answers are dropped.
        """
        now = fingerprint(self.spec, commit)
        if now != self.fingerprint:
            if wrote_into_itself(self.spec, self.accesses):
                return now
            self.forget()
        return None

    def _all_reads(self) -> FileStates:
        """Return the files that were read in this run, and those that were read when the cached answers were made."""
        touched = set(map(os.path.relpath, self.accesses))
        earlier = self.memory.reads if self.memory else {}
        reads = {path: state for path, state in earlier.items() if path not in touched} | self.reads()
        return dict(sorted(reads.items()))

    def afresh(self) -> "Model":
        """Return a copy that runs every input itself, without remembered answers and without a cluster."""
        return replace(self, memory=None, workers=None)

    def forget(self) -> None:
        """Drop the model's remembered and cached answers, and cache no more of them in this run."""
        if self.memory:
            self.memory.forget()

    def predict(self, inputs: Sequence[Texts]) -> dict[Texts, Output]:
        """Return the output for each distinct input, with the data's label and a rounded score.

        With a memory, only the inputs that it lacks are run, and their answers are kept. Fail on a label that maps to
        none of the data's, or a score outside 0 to 1.
        """
        distinct, memory = list(dict.fromkeys(inputs)), self.memory
        recalled = memory.recall(distinct) if memory else {}
        missing = [texts for texts in distinct if texts not in recalled]
        known = memory.by_tokens if memory else {}
        # Ray starts outside the block below, which would blame the model for its errors.
        shared_out = self.workers.predict(missing, known) if self.workers and missing else None
        predictions = self.with_data_labels(recalled)
        with naming_errors(self.spec):
            try:
                answers = shared_out or self._run(missing)
                for texts, raw in track(answers, f"Running {self.spec.version}", len(missing)):
                    answer = Output(raw.label, _checked_score(raw.score, texts), raw.tokens, raw.truncated)
                    predictions[texts] = self._with_data_label(answer)
                    if memory:
                        memory.keep(texts, answer)
            finally:
                if memory:
                    memory.save()
        return predictions

    def with_data_labels(self, answers: Mapping[Texts, Output]) -> dict[Texts, Output]:
        """Return answers with the model's own labels replaced by the data's. Fail on a label that maps to none."""
        with naming_errors(self.spec):
            return {texts: self._with_data_label(answer) for texts, answer in answers.items()}

    def _run(self, inputs: Sequence[Texts]) -> Iterable[tuple[Texts, Output]]:
        if not inputs:
            return ()
        if self.memory and self.local:
            return self.local.predict(inputs, self.batch_size, self.memory.by_tokens)
        return self.backend.predict(inputs, self.batch_size)

    def _with_data_label(self, answer: Output) -> Output:
        label = self._data_label(answer.label)
        return answer if label == answer.label else Output(label, answer.score, answer.tokens, answer.truncated)

    def _data_label(self, answer: str) -> str:
        """Return the data's label for an answer, or fail with the mapping that fits the examples best."""
        if (label := self.label_map.resolve(answer)) is not None:
            return label
        if self.lenient:
            return NO_ANSWER
        given = dict(self.backend.predict(list(self.examples), self.batch_size))
        observed = [(self._printable(given[texts].label), right) for texts, right in self.examples.items()]
        raise AlteronError(self.label_map.advise(self._printable(answer), observed, self.spec.labels_option))

    def _printable(self, answer: str) -> str:
        """Return an answer as it may be printed. A backend that holds keys takes them out of an unknown one."""
        return answer if self.label_map.resolve(answer) else getattr(self.backend, "hide", str)(answer)


def _checked_score(score: float | None, texts: Texts) -> float | None:
    """Return a score rounded, or fail if it is no probability."""
    if score is not None and not 0 <= round(score, SCORE_PLACES) <= 1:
        raise AlteronError(
            f"It returned the score {'NaN' if isnan(score) else score} for {excerpt(texts[0])}. "
            "Scores must be probabilities, from 0 to 1."
        )
    return None if score is None else round(score, SCORE_PLACES)


@contextmanager
def naming_errors(spec: ModelSpec) -> Iterator[None]:
    """Turn any error in the block into an AlteronError that starts with "Model VERSION:"."""
    try:
        with model_errors():
            yield
    except AlteronError as error:
        raise AlteronError(f"Model {spec.version}: {error}") from error
