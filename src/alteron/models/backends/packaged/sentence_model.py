"""Classifiers on sentence-transformers: SetFit, a head saved beside the body, a last Dense layer, or a CrossEncoder."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, excerpt
from alteron.models.backends import huggingface, sklearn_model
from alteron.models.backends.backend import MULTI_LABEL, NO_HEAD, SETFIT_HEAD, require_head_for
from alteron.models.backends.lexicon import Lexicon
from alteron.models.backends.reader import TokenizerView, reader_of
from alteron.models.backends.recipe import Recipe
from alteron.models.backends.tokens import digest, encode, is_transformers, longest_texts_first
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.task import Task

_BATCH = 32
_NARROWEST_EMBEDDING = 128  # a last Dense layer of this width is a projection, unless config.json names its labels


@dataclass(frozen=True)
class Head:
    """The step from a batch of the body's outputs to answers."""

    labels: list[str]
    classify: Callable[[Any], Sequence[tuple[str, float | None]]]
    """Each row's label, with its probability if the head gives any."""


class SentenceBackend:
    """A backend that runs a SentenceTransformer or a CrossEncoder, and a head on what that gives."""

    def __init__(self, body: Any, head: Head, normalise: bool = False) -> None:
        from alteron.models.backends.forward import precision

        self._body, self._head, self._normalise = body, head, normalise
        tokenizer = getattr(body, "tokenizer", None)
        self._tokenizer = tokenizer if is_transformers(tokenizer, "PreTrainedTokenizerBase") else None
        self.labels = head.labels
        self.hardware = f"{body.device.type}, {precision()}"

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output, in batches of like length."""
        ordered, size = longest_texts_first(inputs), batch_size or _BATCH
        for start in range(0, len(ordered), size):
            batch = ordered[start : start + size]
            for texts, (label, score) in zip(batch, self._head.classify(self._run_body(batch))):
                yield texts, self._output(texts, label, score)

    def reader(self) -> TokenizerView | None:
        """Return a view of the body's tokenizer, or None if that is not from transformers."""
        return None if self._tokenizer is None else reader_of(self._tokenizer, self._body.max_seq_length)

    def lexicon(self) -> Lexicon | None:
        """Return the body's vocabulary with its input embeddings, or None if it is not from transformers."""
        if self._tokenizer is None or self._body.transformers_model is None:
            return None
        return huggingface.lexicon_of(self._tokenizer, huggingface.embedding_table(self._body.transformers_model))

    def _run_body(self, batch: Sequence[Texts]) -> Any:
        """Return a tensor with a row for each input: its embedding or, from a CrossEncoder, its logits."""
        import torch
        from sentence_transformers import CrossEncoder

        options = {"batch_size": len(batch), "convert_to_tensor": True, "show_progress_bar": False}
        if isinstance(self._body, CrossEncoder):
            if len(batch[0]) != 2:
                raise AlteronError(
                    "A CrossEncoder reads pairs of texts. Use a task of pairs, or a loader that pairs them."
                )
            return self._body.predict(list(batch), activation_fn=torch.nn.Identity(), **options)
        if len(batch[0]) != 1:
            raise AlteronError(
                "A sentence embedding is of one text, and the task has two. Use a loader that joins them."
            )
        return self._body.encode([text for (text,) in batch], normalize_embeddings=self._normalise, **options)

    def _output(self, texts: Texts, label: str, score: float | None) -> Output:
        """Return an answer with the hash of its input's tokens and whether those were cut, as far as they show."""
        if self._tokenizer is None:
            return Output(label, score)
        [features] = encode(self._tokenizer, [texts])
        return Output(label, score, digest(features), len(features["input_ids"]) > self._body.max_seq_length)


def read_json(file: Path) -> Any:
    """Return what a JSON file holds, or an empty dict if there is no such file."""
    try:
        return json.loads(file.read_bytes()) if file.is_file() else {}
    except ValueError as error:
        raise AlteronError(f"{file}: not valid JSON ({error}). Save the model again.") from error


def is_cross_encoder(folder: Path) -> bool:
    """Tell whether sentence-transformers saved a folder from a CrossEncoder."""
    return bool(read_json(folder / "config_sentence_transformers.json").get("model_type") == "CrossEncoder")


def needs_sentence_transformers(folder: Path) -> bool:
    """Tell whether sentence-transformers saved a folder, and transformers alone would not run it in the same way.

    It would for a CrossEncoder that is one sequence classifier without a prompt, and for a classifier that was
    fine-tuned from an embedding model and saved over it.
    """
    if not (folder / "modules.json").is_file():
        return False
    if not is_cross_encoder(folder):
        classes = read_json(folder / "config.json").get("architectures") or ()
        return not any(name.endswith("ForSequenceClassification") for name in classes)
    has_prompt = read_json(folder / "config_sentence_transformers.json").get("default_prompt_name")
    return len(read_json(folder / "modules.json")) > 1 or bool(has_prompt)


def may_end_in_head(folder: Path) -> bool:
    """Tell whether a sentence-transformers folder is a CrossEncoder, or its last module is a Dense layer."""
    modules = read_json(folder / "modules.json")
    return is_cross_encoder(folder) or (bool(modules) and modules[-1]["type"].endswith(".Dense"))


def load(recipe: Recipe) -> SentenceBackend:
    """Load a sentence-transformers folder, with the head that is the recipe's file if any, and return its backend."""
    recipe.require("sentence-transformers", "A sentence-transformers or SetFit model", "sentence_transformers")
    import transformers
    from sentence_transformers import CrossEncoder, SentenceTransformer

    transformers.logging.disable_progress_bar()
    folder, file = Path(recipe.folder or ""), Path(recipe.file or "")
    body_class = CrossEncoder if is_cross_encoder(folder) else SentenceTransformer
    body = body_class(str(folder), local_files_only=True, trust_remote_code=False)
    if recipe.max_length:
        body.max_seq_length = recipe.max_length
    task = recipe.task
    if task.shape == "spans":
        raise AlteronError("A sentence-transformers model finds no entities. Check the task.")
    if body_class is CrossEncoder:
        return SentenceBackend(body, _logits_head(_label_names(body, body.num_labels), task))
    if not recipe.file:
        return SentenceBackend(body, _dense_head(body, task))

    settings = read_json(folder / "config_setfit.json") if file.name == SETFIT_HEAD else {}
    head, names = sklearn_model.read(file, recipe.trusted_types), settings.get("labels") or []
    if hasattr(head, "forward"):
        wrapped = _torch_head(head.to(body.device), names, task)
    else:
        wrapped = _sklearn_head(head, names) if task.gives_one_class else _sklearn_columns_head(head, names, task)
    return SentenceBackend(body, wrapped, bool(settings.get("normalize_embeddings")))


def _config_labels(body: Any) -> list[str]:
    """Return the `id2label` of the body's config.json, in the order of the ids."""
    names = getattr(getattr(body.transformers_model, "config", None), "id2label", None) or {}
    return [str(names[index]) for index in sorted(names)]


def _label_names(body: Any, width: int) -> list[str]:
    """Return the names of `width` outputs: those in config.json if it has as many, and otherwise 0, 1 and so on."""
    names = _config_labels(body)
    return names if len(names) == width else [str(index) for index in range(width)]


def _head(labels: list[str], probabilities: Callable[[Any], Any], task: Task, is_multi_label: bool = False) -> Head:
    """Return a head that answers as the task wants, given a function from a batch to its probabilities or numbers."""
    import torch

    require_head_for(task, len(labels), is_multi_label)

    def classify(rows: Any) -> Sequence[tuple[str, float | None]]:
        with torch.no_grad():
            scores = probabilities(rows)
        if task.gives_one_class:
            best = scores.max(-1)
            return [(labels[index], score) for index, score in zip(best.indices.tolist(), best.values.tolist())]
        return [
            task.read_result(row if task.shape == "number" else dict(zip(labels, row)), "") for row in scores.tolist()
        ]

    return Head(labels, classify)


def _logits_head(labels: list[str], task: Task) -> Head:
    def scores(logits: Any) -> Any:
        if task.gives_one_class:
            return logits.float().softmax(-1)
        return logits if task.shape == "number" else logits.float().sigmoid()

    return _head(labels, scores, task)


def _dense_head(body: Any, task: Task) -> Head:
    """Return the head of a body whose last Dense layer has an output per label. Fail if that gives embeddings."""
    import torch

    width, activation = getattr(body[-1], "out_features", None), getattr(body[-1], "activation_function", None)
    if width is None or (width >= _NARROWEST_EMBEDDING and len(_config_labels(body)) != width):
        raise AlteronError(NO_HEAD)
    labels = _label_names(body, width)
    if isinstance(activation, (torch.nn.Softmax, torch.nn.Sigmoid)):
        return _head(labels, lambda probabilities: probabilities, task, isinstance(activation, torch.nn.Sigmoid))
    return _logits_head(labels, task)


def _torch_head(head: Any, names: Sequence[str], task: Task) -> Head:
    """Return the head for SetFit's differentiable one, whose outputs are `names` by position."""
    if not (hasattr(head, "predict_proba") and hasattr(head, "out_features")):
        raise AlteronError(f"Its head is a {type(head).__name__}, which is no SetFitHead. Write a loader that runs it.")
    labels = [_name(index, names) for index in range(head.out_features)]
    return _head(labels, head.eval().predict_proba, task, getattr(head, "multitarget", False))


def _sklearn_columns_head(head: Any, names: Sequence[str], task: Task) -> Head:
    """Return the head for a fitted scikit-learn regressor, or a classifier with a column for each label."""
    labels = [_name(index, names) for index in range(len(getattr(head, "classes_", ())))]

    def classify(rows: Any) -> Sequence[tuple[str, float | None]]:
        embeddings = rows.float().cpu().numpy()
        predicted = head.predict(embeddings)
        if task.shape == "number":
            return [task.read_result(number, "") for number in predicted]
        return sklearn_model.read_columns(head, embeddings, predicted, labels, task)

    return Head(labels, classify)


def _sklearn_head(head: Any, names: Sequence[str]) -> Head:
    """Return the head for a fitted scikit-learn classifier. Its label is that of `predict`, as in SetFit."""
    if not (hasattr(head, "predict") and hasattr(head, "classes_")):
        raise AlteronError(f"Its head, a {type(head).__name__}, is no fitted classifier. Save one that is.")
    if isinstance(head.classes_, list) or getattr(head, "multilabel_", False):  # a list has classes for each output
        raise AlteronError(MULTI_LABEL)
    classes = head.classes_.tolist()
    labels = [_name(each, names) for each in classes]

    def classify(rows: Any) -> list[tuple[str, float | None]]:
        embeddings = rows.float().cpu().numpy()
        columns = [classes.index(each) for each in head.predict(embeddings).tolist()]
        if not hasattr(head, "predict_proba"):
            return [(labels[column], None) for column in columns]
        return [(labels[column], float(row[column])) for column, row in zip(columns, head.predict_proba(embeddings))]

    return Head(labels, classify)


def _name(head_class: Any, names: Sequence[str]) -> str:
    """Return the label of one of a head's classes. A number is a position in `names`, if there are any."""
    if isinstance(head_class, str) or not names:
        return str(head_class)
    if not 0 <= head_class < len(names):
        raise AlteronError(
            f"Its head has the class {head_class}, and config_setfit.json lists only {excerpt(names)}. "
            "List a label for each class there, counting from 0."
        )
    return str(names[int(head_class)])
