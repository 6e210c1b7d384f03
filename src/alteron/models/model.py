"""A loaded model whose every answer is checked."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import isnan
from pathlib import Path
from time import perf_counter
from typing import Protocol

from alteron.console import track
from alteron.errors import AlteronError, count, excerpt
from alteron.models.backends.backend import Backend
from alteron.models.backends.batching import OutputsByTokens
from alteron.models.backends.host import model_errors
from alteron.models.cache.memory import Memory
from alteron.models.identity import fingerprint, folder_state
from alteron.models.label_advice import LabelEvidence
from alteron.models.labels import NO_CLASS, LabelMap
from alteron.models.local import LocalBackend
from alteron.models.provenance import Provenance, Stability, repeats_itself
from alteron.models.reads import FileStates, files_read, wrote_into_itself
from alteron.models.spec import ModelSpec
from alteron.models.worker.protocol import Access
from alteron.task.inputs import Texts
from alteron.task.output import LEEWAY, NO_ANSWER, SCORE_PLACES, Output
from alteron.task.score import leeway_for

_FOR_LEEWAY = 100  # sources
_MOST_UNLISTED = 500  # classes; a model that gives more is answering in free text


class ClusterRunner(Protocol):
    """Runs one model on a cluster's workers, in place of its backend."""

    def predict(self, inputs: Sequence[Texts], known: OutputsByTokens) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output, in any order. Token sequences in `known` are not run again."""


@dataclass
class Usage:
    """What running a model has shown so far. Every copy of a `Model` shares it."""

    own_classes: dict[str, str] = field(default_factory=dict)
    """Its answers that are classes of which the data has no example, each with its name."""
    evidence: LabelEvidence | None = None
    leeway: float | None = None
    """How far its answers may move, if they are numbers."""
    n_run: int = 0
    """How many inputs it has answered itself, and not from the cache."""
    seconds: float = 0


@dataclass(frozen=True)
class Model:
    """A loaded model that is ready for one corpus: it answers in the data's labels, with scores that are checked."""

    spec: ModelSpec
    fingerprint: str
    backend: Backend
    label_map: LabelMap
    examples: Mapping[Texts, str | None]
    """A few inputs, with their labels if the data has any, by which to tell what an unknown label means."""
    batch_size: int | None
    cache_key: str | None
    """None for a model whose answers may not be kept between runs."""
    stability: Stability = "stable"
    memory: Memory | None = None
    workers: ClusterRunner | None = None
    lenient: bool = False
    """Whether a label that the data lacks counts as no answer, and not as an error."""
    usage: Usage = field(default_factory=Usage)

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
        started, unknown = perf_counter(), {}
        with naming_errors(self.spec):
            try:
                answers = shared_out or self._run(missing)
                for texts, raw in _with_progress(answers, self.spec.version, missing):
                    answer = Output(raw.label, _checked_score(raw.score, texts), raw.tokens, raw.truncated)
                    if self.spec.task.gives_one_class and self._known_label(answer.label) is None:
                        unknown[texts] = answer  # to settle that, the model must be free for other questions
                    else:
                        predictions[texts] = self._kept(texts, answer)
                self.usage.n_run += len(missing)
                self.usage.seconds += perf_counter() - started
                predictions |= {texts: self._kept(texts, answer) for texts, answer in unknown.items()}
            finally:
                if memory:
                    memory.save()
        return predictions

    def _kept(self, texts: Texts, answer: Output) -> Output:
        """Return an answer with the data's label, and remember it once that has shown it to be valid."""
        labelled = self._with_data_label(answer)
        if self.memory:
            self.memory.keep(texts, answer)
        return labelled

    def listed_labels(self) -> list[str]:
        """Return every class that the model can give, under the data's names. Empty if it shows no list."""
        with naming_errors(self.spec):
            names = map(
                self.label_map.name, self.local.classes() if self.local and self.spec.task.shape != "number" else ()
            )
            return sorted(set(names) - {NO_CLASS, NO_ANSWER})

    def with_data_labels(self, answers: Mapping[Texts, Output]) -> dict[Texts, Output]:
        """Return answers with the model's own labels replaced by the data's. Fail on a label that maps to none."""
        with naming_errors(self.spec):
            if self.spec.task.shape == "number" and self.usage.leeway is None:
                given = self.backend.predict(list(self.examples)[:_FOR_LEEWAY], self.batch_size)
                self.usage.leeway = leeway_for(answer.label for _, answer in given)
            return {texts: self._with_data_label(answer) for texts, answer in answers.items()}

    def _run(self, inputs: Sequence[Texts]) -> Iterable[tuple[Texts, Output]]:
        if not inputs:
            return ()
        if self.memory and self.local:
            return self.local.predict(inputs, self.batch_size, self.memory.by_tokens)
        return self.backend.predict(inputs, self.batch_size)

    def _with_data_label(self, answer: Output) -> Output:
        task = self.spec.task
        if task.shape == "number":
            label = f"{answer.label}{LEEWAY}{self.usage.leeway:g}"
        else:
            label = task.renamed(answer.label, self._data_label if task.gives_one_class else self.label_map.name)
        return answer if label == answer.label else Output(label, answer.score, answer.tokens, answer.truncated)

    def _known_label(self, answer: str) -> str | None:
        return self.label_map.resolve(answer) or self.usage.own_classes.get(answer)

    def _data_label(self, answer: str) -> str:
        """Return the data's label for an answer, or the name of a class of the model's own. Fail if it is neither."""
        if (label := self._known_label(answer)) is not None:
            return label
        usage, shown = self.usage, self._printable(answer)
        if any(self.examples.values()):
            usage.evidence = usage.evidence or self._gather_evidence()
            is_own = usage.evidence.is_own_class(shown)
        else:
            is_own = True
        is_listed = bool(self.local and answer in self.local.labels)
        if is_own and (is_listed or len(usage.own_classes) < _MOST_UNLISTED):
            return usage.own_classes.setdefault(answer, self.label_map.name(shown))
        if self.lenient:
            return NO_ANSWER
        if is_own or not usage.evidence:
            raise AlteronError(f"It gave over {_MOST_UNLISTED} different answers, so check that it returns labels.")
        raise AlteronError(usage.evidence.advise(shown, self.spec.labels_option))

    def _gather_evidence(self) -> LabelEvidence:
        given = dict(self.backend.predict(list(self.examples), self.batch_size))
        observed = ((self._printable(given[texts].label), right) for texts, right in self.examples.items() if right)
        return LabelEvidence(self.label_map, Counter(observed), self.local.classes() if self.local else ())

    def _printable(self, answer: str) -> str:
        """Return an answer as it may be printed. A backend that holds keys takes them out of an unknown one."""
        return answer if self.label_map.resolve(answer) else getattr(self.backend, "hide", str)(answer)


def _with_progress(
    answers: Iterable[tuple[Texts, Output]], version: str, inputs: Sequence[Texts]
) -> Iterator[tuple[Texts, Output]]:
    """Return the answers as they come, and show progress. The longest inputs run first, so it goes by their length."""
    characters = sum(len(text) for texts in inputs for text in texts)
    description = f"Running {version} on {count(len(inputs), 'input')}"
    return track(answers, description, characters, lambda answer: sum(map(len, answer[0])))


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
