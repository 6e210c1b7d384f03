"""spaCy pipelines with a text categoriser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, listing
from alteron.models.backends.backend import MULTI_LABEL
from alteron.task.inputs import Texts
from alteron.task.output import Output

_BATCH = 64  # spaCy's own default of 1,000 takes gigabytes on long reviews


class SpacyBackend:
    """A backend that runs a spaCy pipeline, and answers with the category that scores highest."""

    def __init__(self, nlp: Any, labels: Sequence[str]) -> None:
        self._nlp = nlp
        self.labels = sorted(labels)  # ties go by name, never by position

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input, in order, with its top category and that one's score. Fail on pairs of texts."""
        if any(len(texts) > 1 for texts in inputs):
            raise AlteronError("A spaCy pipeline reads one text, and NLI has two. Use a loader that joins them.")
        docs = self._nlp.pipe([text for (text,) in inputs], batch_size=batch_size or _BATCH)
        for texts, doc in zip(inputs, docs):
            label = max(self.labels, key=doc.cats.__getitem__)
            yield texts, Output(label, doc.cats[label])


def wrap(nlp: Any) -> SpacyBackend:
    """Return the backend of a loaded spaCy pipeline.

    Fail unless it has exactly one text categoriser, which picks one of at least two labels.
    """
    from spacy.pipeline import TextCategorizer  # also the base of textcat_multilabel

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
    if len(pipe.labels) < 2:
        raise AlteronError(
            f"The spaCy pipeline's {name} has fewer than two labels, so its top label never changes. "
            "Wrap it in a loader that applies your threshold."
        )
    if pipe.support_missing_values:  # which only textcat_multilabel does
        raise AlteronError(MULTI_LABEL)
    return SpacyBackend(nlp, pipe.labels)


def load(folder: Path) -> SpacyBackend:
    """Load the spaCy pipeline that is saved in a folder, and return its backend."""
    import spacy

    return wrap(spacy.load(folder))
