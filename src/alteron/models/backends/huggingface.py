"""Sequence and token classifiers from Hugging Face transformers, run in the precision in which they ship."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, listing
from alteron.models.backends.backend import (
    MULTI_LABEL,
    NOTICES,
    ONE_OUTPUT,
    SETFIT_HEAD,
    Backend,
    read_logits,
    require_head_for,
)
from alteron.models.backends.batching import (
    ACCELERATOR_BUDGET,
    CPU_BUDGET,
    NO_LIMIT,
    ONE_AT_A_TIME,
    BatchLimits,
    TokenBackend,
)
from alteron.models.backends.function import CallableBackend
from alteron.models.backends.lexicon import Lexicon, vocabulary_of, with_weights
from alteron.models.backends.reader import TokenizerView, reader_of
from alteron.models.backends.recipe import Recipe
from alteron.models.backends.tagger import TaggerBackend
from alteron.models.backends.tokens import Features, encode, is_transformers
from alteron.task.inputs import Texts
from alteron.task.task import Task

_POSITION_TABLES = ("position_embeddings", "embed_positions", "positions_embed", "wpe")
# Stock checkpoints hold these although their classifier never reads them.
_NEVER_READ = re.compile(r"\w+\.pooler\.dense\.(weight|bias)|.*\.(position_ids|token_type_ids)")
_OWN_LOADER = "Write a loader that builds the model as you ship it."


class TransformersBackend(TokenBackend):
    """A backend that runs a transformers classifier, on the device that holds the model."""

    def __init__(self, model: Any, tokenizer: Any, task: Task, max_length: int | None) -> None:
        from alteron.models.backends.forward import ForwardPass, precision

        _require_level([type(model).__name__], task)
        require_head_for(task, model.config.num_labels, _is_multi_label(model))
        if model.training:
            NOTICES.append(
                "A model is in training mode, so it runs with dropout. If it ships without, call its eval()."
            )
        self._model, self._config, self._tokenizer = ForwardPass(model, tokenizer), model.config, tokenizer
        self._task, self._embeddings = task, embedding_table(model)
        self.labels = [str(name) for _, name in sorted(model.config.id2label.items())]
        self.hardware = f"{model.device.type}, {precision()}"
        self.positions = _positions(model)
        self.max_length = max_length or int(min(tokenizer.model_max_length, self.positions))
        budget = CPU_BUDGET if model.device.type == "cpu" else ACCELERATOR_BUDGET
        can_pad = tokenizer.pad_token_id is not None and getattr(model.config, "pad_token_id", None) is not None
        self.limits = BatchLimits(budget if can_pad else ONE_AT_A_TIME)

    def reader(self) -> TokenizerView:
        """Return a view of the model's tokenizer, with the length to which inputs are cut."""
        return reader_of(self._tokenizer, self.max_length)

    def lexicon(self) -> Lexicon:
        """Return the tokenizer's vocabulary, with each entry's embedding if the model has a plain table of them."""
        return lexicon_of(self._tokenizer, self._embeddings)

    def network(self) -> str | None:
        """Return a hash that is equal for models which answer the same tokens alike, or None if that cannot be told."""
        return self._model.digest()

    def windows(self, text: str) -> list[tuple[Features, Any]]:
        """Return a text in pieces that fit the model, each as features and as a tokenizers.Encoding."""
        cut = self._tokenizer(text, truncation=True, max_length=self.max_length, return_overflowing_tokens=True)
        names = [name for name in cut if name in self._tokenizer.model_input_names]
        return [({name: cut[name][at] for name in names}, encoding) for at, encoding in enumerate(cut.encodings)]

    def outputs(self, longest_first: Sequence[Features]) -> Any:
        """Return the logits of a batch as an array."""
        return self._model.logits(longest_first).cpu().numpy()

    def _encode(self, inputs: Sequence[Texts], limit: int | None) -> list[Features]:
        return encode(self._tokenizer, inputs, truncation=limit is not None, max_length=limit)

    def _forward(self, batch: Sequence[Features]) -> Sequence[tuple[str, float | None]]:
        if not self._task.gives_one_class:
            return [read_logits(self._task, self.labels, row) for row in self.outputs(batch).tolist()]
        best = self._model.logits(batch).softmax(-1).max(-1)  # a NaN wins, and is refused by the caller
        names = self._config.id2label
        return [(str(names[at]), score) for at, score in zip(best.indices.tolist(), best.values.tolist())]


def wrap(model: Any, tokenizer: Any, task: Task, max_length: int | None) -> Backend:
    """Return the backend of a loaded sequence classifier or, for entities, token classifier."""
    backend = TransformersBackend(model, tokenizer, task, max_length)
    if task.shape != "spans":
        return backend
    if not tokenizer.is_fast:
        raise AlteronError(f"Its tokenizer gives no offsets, so its tags cannot be placed in the text. {_OWN_LOADER}")
    return TaggerBackend(backend, task)


def _require_level(classes: Sequence[str], task: Task) -> None:
    """Fail if a model's class tags tokens and the task is about whole texts, or the other way round."""
    if task.shape != "spans" and any(name.endswith("ForTokenClassification") for name in classes):
        raise AlteronError("It tags each token. Use the task entities.")
    if task.shape == "spans" and any(name.endswith("ForSequenceClassification") for name in classes):
        raise AlteronError("It classifies whole texts, and finds no entities. Check the task.")


def lexicon_of(tokenizer: Any, table: Any) -> Lexicon:
    """Return a tokenizer's vocabulary, with each entry's row in a table of embeddings if that has one for all."""
    entries = vocabulary_of(tokenizer)
    if table is None or len(table) < len(entries):
        return Lexicon(entries)
    return with_weights(entries, table.detach()[: len(entries)].float().cpu().numpy())


def embedding_table(model: Any) -> Any:
    """Return the tensor of a model's input embeddings, or None if it has no plain table of them."""
    import torch

    try:
        layer = model.get_input_embeddings()
    except NotImplementedError:
        return None
    return layer.weight if isinstance(layer, torch.nn.Embedding) else None


def _is_multi_label(model: Any) -> bool:
    return getattr(model.config, "problem_type", None) == "multi_label_classification"


def _positions(model: Any) -> int:
    """Return how many tokens the model has positions for. Relative and rotary positions set no limit."""
    tables = [part for name, part in model.named_modules() if name.rpartition(".")[2] in _POSITION_TABLES]
    positions = getattr(model.config, "max_position_embeddings", None) or 0
    if not tables or positions <= 0:
        return NO_LIMIT
    padding = getattr(tables[0], "padding_idx", None)  # RoBERTa and its kin start counting after this index
    return int(positions - (0 if padding is None else padding + 1))


def wrap_pipeline(pipeline: Any, task: Task, max_length: int | None) -> Backend:
    """Return a backend that answers as the pipeline does. Only a stock pipeline's model is run without it."""
    if task.shape == "spans" and is_transformers(pipeline, "TokenClassificationPipeline"):
        if pipeline._postprocess_params.get("aggregation_strategy", "none") == "none":
            raise AlteronError("The pipeline gives tokens, and not entities. Give it an `aggregation_strategy`.")
        return CallableBackend(pipeline, task, pipeline.tokenizer)
    if not is_transformers(pipeline, "TextClassificationPipeline"):
        raise AlteronError(
            f"A {type(pipeline).__name__} cannot be run directly. Wrap it in a function of a list of texts."
        )
    cut = {"truncation": True, "max_length": max_length} if max_length else {}
    if not task.gives_one_class:
        every = {"top_k": None} if task.shape == "labels" else {}
        return CallableBackend(lambda inputs: pipeline(inputs, **cut, **every), task, pipeline.tokenizer)
    if pipeline.model.config.num_labels < 2 and _is_stock(pipeline):
        raise AlteronError(ONE_OUTPUT)
    if _is_multi_label(pipeline.model) and pipeline._postprocess_params.get("top_k", 1) != 1:
        raise AlteronError(MULTI_LABEL)
    settings = {**pipeline._preprocess_params, **cut}
    if _is_stock(pipeline) and _only_cuts_and_takes_softmax(pipeline, settings):
        limit = settings.get("max_length") or int(min(pipeline.tokenizer.model_max_length, NO_LIMIT))
        return TransformersBackend(pipeline.model, pipeline.tokenizer, task, limit if settings else NO_LIMIT)

    def predict(inputs: list[Any]) -> list[Any]:
        given = [dict(zip(("text", "text_pair"), each.values())) if isinstance(each, dict) else each for each in inputs]
        results = pipeline(given, **cut)
        return [max(each, key=lambda one: one["score"]) if isinstance(each, list) else each for each in results]

    return CallableBackend(predict, task, pipeline.tokenizer)


def _is_stock(pipeline: Any) -> bool:
    """Tell whether a pipeline's steps are the library's own: it is no subclass, and no method was replaced."""
    kind = type(pipeline)
    steps = [getattr(pipeline, name) for name in ("preprocess", "forward", "_forward", "postprocess", "run_single")]
    own = all(getattr(step, "__self__", None) is pipeline for step in steps)
    return own and all(each.__module__.startswith("transformers.") for each in (kind, *steps))


def _only_cuts_and_takes_softmax(pipeline: Any, settings: Mapping[str, Any]) -> bool:
    cuts = not settings or (settings.keys() <= {"truncation", "max_length"} and settings.get("truncation") is True)
    single_label = pipeline.model.config.problem_type in (None, "single_label_classification")
    return cuts and single_label and "function_to_apply" not in pipeline._postprocess_params


def locate(recipe: Recipe) -> tuple[str, str | None]:
    """Return the folder or hub id to load and, for a hub id, the commit that its revision points at now."""
    recipe.require("hf", "A Hugging Face model", "torch", "transformers")
    if not recipe.hub:
        return str(Path(recipe.file).parent if recipe.file else recipe.folder), None
    if Path(recipe.hub).is_dir():  # transformers would load it, under the hub's commit
        raise AlteronError(f"{recipe.hub}: a local folder has this hub id's name. Rename it, or give it as the model.")
    from huggingface_hub import hf_hub_download

    try:
        config = hf_hub_download(recipe.hub, "config.json", revision=recipe.revision)
    except (OSError, ValueError) as error:
        raise AlteronError(
            f"{recipe.hub}: not a local folder, and the hub did not serve it ({str(error).splitlines()[0]}). "
            "Check the path, or the id, the revision and the network."
        ) from error
    return recipe.hub, Path(config).parent.name


def load_tokenizer(location: str, commit: str | None) -> Any:
    """Load the tokenizer of a folder or a hub id. Fail if it has code of its own, or its files are missing."""
    import transformers

    transformers.logging.disable_progress_bar()
    from transformers.models.auto.tokenization_auto import get_tokenizer_config

    if get_tokenizer_config(location, revision=commit).get("auto_map"):
        raise AlteronError(f"{location}: its tokenizer has code of its own, which is not run. {_OWN_LOADER}")
    tokenizer = transformers.AutoTokenizer.from_pretrained(location, revision=commit, trust_remote_code=False)
    # Without its files a tokenizer still loads, and reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise AlteronError(f"{location}: the tokenizer's files are missing. Add them with tokenizer.save_pretrained().")
    return tokenizer


def load(location: str, commit: str | None, max_length: int | None, task: Task, weights: str | None = None) -> Backend:
    """Load a checkpoint with the library's own class, on an accelerator if there is one, and return its backend.

    Fail if it was saved for another class, or weights are missing or would be dropped. `weights` chooses among a
    folder's files.
    """
    import torch
    from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification

    _require_stock_class(location, commit, task)
    tokenizer = load_tokenizer(location, commit)
    chosen = {"use_safetensors": ".safetensors" in Path(weights).suffixes} if weights else {}
    kind: Any = AutoModelForTokenClassification if task.shape == "spans" else AutoModelForSequenceClassification
    model, loading = kind.from_pretrained(
        location, revision=commit, trust_remote_code=False, output_loading_info=True, **chosen
    )
    if any("lora_" in name for name in loading["missing_keys"]):
        raise AlteronError(
            f"{location}: this version of transformers does not load the adapter's weights. Upgrade it, or merge the "
            "adapter into the weights."
        )
    if missing := sorted(loading["missing_keys"]):
        _refuse_sentence_model(location, commit)
        raise AlteronError(
            f"{location}: no weights for {listing(missing, most=4)}, which would be random. "
            "Give a model that was fine-tuned for classification."
        )
    if dropped := sorted(name for name in loading["unexpected_keys"] if not _NEVER_READ.fullmatch(name)):
        raise AlteronError(
            f"{location}: {type(model).__name__} has no place for the weights {listing(dropped, most=4)}, so they "
            f"would be dropped. {_OWN_LOADER}"
        )
    if hasattr(torch, "accelerator") and torch.accelerator.is_available():
        model = model.to(torch.accelerator.current_accelerator())
    return wrap(model.eval(), tokenizer, task, max_length)


def _refuse_sentence_model(location: str, commit: str | None) -> None:
    """Fail, and say how to run it, if a hub model is from SetFit or sentence-transformers."""
    from transformers.utils import has_file

    if not commit:
        return
    download = f"hf download {location} --local-dir FOLDER"
    with suppress(OSError):  # the caller's more general error follows
        if has_file(location, SETFIT_HEAD, revision=commit):
            raise AlteronError(
                f"{location}: a SetFit model's head is a pickle, and no code from the hub is run. "
                f"If you trust it, run `{download}` and give that folder."
            )
        if has_file(location, "modules.json", revision=commit):
            raise AlteronError(
                f"{location}: a sentence-transformers model needs a head to give labels. Run `{download}`, save a "
                "scikit-learn classifier of its embeddings there as head.skops or head.joblib, and give that folder."
            )


def _require_stock_class(location: str, commit: str | None, task: Task) -> None:
    """Refuse a checkpoint that transformers would load, without a word, as some other model."""
    import transformers

    if transformers.utils.find_adapter_config_file(location, revision=commit) and not find_spec("peft"):
        raise AlteronError(
            f"{location}: holds an adapter, which transformers ignores without peft. "
            "Install peft, or merge the adapter into the weights."
        )
    config, _ = transformers.PretrainedConfig.get_config_dict(location, revision=commit)
    own = [name for name in config.get("architectures") or () if not hasattr(transformers, name)]
    own += [name for key, name in (config.get("auto_map") or {}).items() if key.endswith("Classification")]
    own += list(config.get("custom_pipelines") or ())
    if own:
        raise AlteronError(f"{location}: saved for {own[0]}, which is not part of transformers. {_OWN_LOADER}")
    _require_level(config.get("architectures") or (), task)
