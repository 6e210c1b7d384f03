"""spaCy pipelines with a text categoriser or an entity recogniser."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, listing
from alteron.models.backends.backend import MULTI_LABEL
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.task import Task

_BATCH = 64  # spaCy's own default of 1,000 takes gigabytes on long reviews


class SpacyBackend:
    """A backend that runs a spaCy pipeline, and answers with its categories or its entities."""

    def __init__(self, nlp: Any, labels: Iterable[str], task: Task) -> None:
        self._nlp, self._task = nlp, task
        self.labels = sorted(labels)

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input, in order, with its answer. Fail on pairs of texts."""
        if any(len(texts) > 1 for texts in inputs):
            raise AlteronError("A spaCy pipeline reads one text, and the task has two. Use a loader that joins them.")
        docs = self._nlp.pipe([text for (text,) in inputs], batch_size=batch_size or _BATCH)
        for texts, doc in zip(inputs, docs):
            yield texts, Output(*self._task.read_result(self._result(doc), texts[0]))

    def _result(self, doc: Any) -> object:
        if self._task.shape == "spans":
            return [(each.start_char, each.end_char, each.label_) for each in doc.ents]
        if self._task.gives_one_class:
            label = max(self.labels, key=doc.cats.__getitem__)  # ties go by name, never by position
            return {"label": label, "score": doc.cats[label]}
        return [{"label": label, "score": doc.cats[label]} for label in self.labels]


def wrap(nlp: Any, task: Task) -> SpacyBackend:
    """Return the backend of a loaded spaCy pipeline.

    Fail unless it has exactly one text categoriser, or for entities something that finds them.
    """
    from spacy.pipeline import TextCategorizer  # also the base of textcat_multilabel

    if task.shape == "number":
        raise AlteronError("A spaCy pipeline gives no single number. Write a loader that gives the score you use.")
    if task.shape == "spans":
        finders = [pipe for name, pipe in nlp.pipeline if "doc.ents" in nlp.get_pipe_meta(name).assigns]
        if not finders:
            raise AlteronError(f"The spaCy pipeline finds no entities; it runs {listing(nlp.pipe_names) or 'nothing'}.")
        are_known = all(hasattr(pipe, "labels") for pipe in finders)
        return SpacyBackend(nlp, {label for pipe in finders for label in pipe.labels} if are_known else (), task)
    found = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, TextCategorizer)}
    if not found:
        raise AlteronError(
            f"The spaCy pipeline has no textcat or textcat_multilabel; it runs {listing(nlp.pipe_names) or 'nothing'}. "
            "Give one that was trained to classify texts."
        )
    if len(found) > 1:
        raise AlteronError(
            f"The spaCy pipeline has several text categorisers: {listing(found)}. "
            "Disable all but one with nlp.disable_pipe()."
        )
    [(name, pipe)] = found.items()
    if task.gives_one_class and len(pipe.labels) < 2:
        raise AlteronError(
            f"The spaCy pipeline's {name} has fewer than two labels, so its top label never changes. "
            "Wrap it in a loader that applies your threshold."
        )
    if task.gives_one_class and pipe.support_missing_values:  # which only textcat_multilabel does
        raise AlteronError(MULTI_LABEL)
    return SpacyBackend(nlp, pipe.labels, task)


def load(folder: Path, task: Task) -> SpacyBackend:
    """Load the spaCy pipeline that is saved in a folder, and return its backend."""
    import spacy

    return wrap(spacy.load(folder), task)
