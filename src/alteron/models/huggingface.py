"""Sequence classifiers from Hugging Face transformers, run in the precision in which they ship."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, listing
from alteron.models.backend import Prediction
from alteron.models.spec import ModelSpec
from alteron.models.tokens import digest, encode
from alteron.sources.source import Texts

# Tokens a batch, padding included. A CPU is fastest while a batch fits its cache; an accelerator wants more.
_CPU_BUDGET = 2048
_ACCELERATOR_BUDGET = 32_768
_CHUNK = 20_000  # inputs tokenised at a time, which bounds memory
_NO_LIMIT = 1_000_000  # a tokenizer without a limit reports an enormous one

_Features = dict[str, list[int]]


class TransformersBackend:
    """Runs each distinct token sequence once, in batches of like length, on the device that holds the model."""

    def __init__(self, model: Any, tokenizer: Any, max_length: int | None = None) -> None:
        if model.config.num_labels < 2:
            raise AlteronError(
                "The model has one output, so it is no classifier. Wrap it in a loader that gives labels."
            )
        self._model = model.eval()
        self._tokenizer = tokenizer
        self._max_length = min(max_length or tokenizer.model_max_length, _positions(model))
        self._budget = _CPU_BUDGET if model.device.type == "cpu" else _ACCELERATOR_BUDGET
        if tokenizer.pad_token_id is None or getattr(model.config, "pad_token_id", None) is None:
            self._budget = 1  # nothing to pad with, so one input at a time

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Prediction]]:
        ordered = sorted(inputs, key=lambda texts: -sum(map(len, texts)))
        for start in range(0, len(ordered), _CHUNK):
            features: dict[bytes, _Features] = {}
            waiting: defaultdict[bytes, list[tuple[Texts, bool]]] = defaultdict(list)
            for texts, encoded, truncated in self._encode(ordered[start : start + _CHUNK]):
                features[key := digest(encoded)] = encoded
                waiting[key].append((texts, truncated))
            keys = sorted(features, key=lambda key: -len(features[key]["input_ids"]))
            answers = self._classify([features[key] for key in keys], batch_size or len(keys))
            for key, (label, score) in zip(keys, answers, strict=True):
                for texts, truncated in waiting[key]:
                    yield texts, Prediction(label, score, key, truncated)

    def _encode(self, inputs: Sequence[Texts]) -> Iterator[tuple[Texts, _Features, bool]]:
        too_long = []
        for texts, encoded in zip(inputs, encode(self._tokenizer, inputs), strict=True):
            if len(encoded["input_ids"]) > self._max_length:
                too_long.append(texts)
            else:
                yield texts, encoded, False
        cut = encode(self._tokenizer, too_long, truncation=True, max_length=self._max_length)
        for texts, encoded in zip(too_long, cut, strict=True):
            yield texts, encoded, True

    def _classify(self, longest_first: Sequence[_Features], most: int) -> Iterator[tuple[str, float]]:
        import torch

        done = 0
        while done < len(longest_first):
            length = max(1, len(longest_first[done]["input_ids"]))
            batch = longest_first[done : done + min(most, max(1, self._budget // length))]
            try:
                answers = self._forward(batch)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self._budget = len(batch) * length // 2
                continue
            done += len(batch)
            yield from answers

    def _forward(self, batch: Sequence[_Features]) -> list[tuple[str, float]]:
        import torch

        # Padding on the left would shift the positions of the real tokens, and so change the answer.
        padded = self._tokenizer.pad(list(batch), padding=len(batch) > 1, padding_side="right")
        with torch.inference_mode():
            tensors = {name: torch.tensor(values, device=self._model.device) for name, values in padded.items()}
            logits = self._model(**tensors).logits.float()
        config = self._model.config
        scores = logits.sigmoid() if config.problem_type == "multi_label_classification" else logits.softmax(-1)
        best = scores.max(-1)  # a NaN wins, and is refused by the caller
        return [
            (config.id2label[at], score) for at, score in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        ]


def _positions(model: Any) -> int:
    """How many tokens the model has positions for."""
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)  # RoBERTa and its kin start counting after this index
    positions = getattr(model.config, "max_position_embeddings", None) or 0
    return positions - (0 if padding is None else padding + 1) if positions > 0 else _NO_LIMIT


def locate(spec: ModelSpec) -> tuple[str, str | None]:
    """The folder or hub id to load and, for a hub id, the commit that its revision points at now."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise AlteronError("Hugging Face models need the `hf` extra. In Alteron's checkout, run: pip install '.[hf]'")
    if not spec.options.hub:
        return str(spec.folder), None
    from huggingface_hub import hf_hub_download

    try:
        config = hf_hub_download(spec.options.hub, "config.json", revision=spec.options.revision)
    except (OSError, ValueError) as error:
        raise AlteronError(
            f"{spec.options.hub}: not a local folder, and the hub did not serve it ({str(error).splitlines()[0]}). "
            "Check the path, or the id, the revision and the network."
        ) from error
    return spec.options.hub, Path(config).parent.name


def load_tokenizer(location: str, commit: str | None) -> Any:
    import transformers

    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    tokenizer = transformers.AutoTokenizer.from_pretrained(location, revision=commit, trust_remote_code=False)
    # Without its files a tokenizer still loads, and reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise AlteronError(f"{location}: the tokenizer's files are missing. Add them with tokenizer.save_pretrained().")
    return tokenizer


def load(location: str, commit: str | None, max_length: int | None) -> TransformersBackend:
    import torch
    from transformers import AutoModelForSequenceClassification

    tokenizer = load_tokenizer(location, commit)
    model, loading = AutoModelForSequenceClassification.from_pretrained(
        location, revision=commit, trust_remote_code=False, output_loading_info=True
    )
    if loading["missing_keys"]:
        raise AlteronError(
            f"{location}: no weights for {listing(sorted(loading['missing_keys']), most=4)}, which would be random. "
            "Give a model that was fine-tuned for classification."
        )
    device = torch.accelerator.current_accelerator(check_available=True)
    return TransformersBackend(model.to(device) if device else model, tokenizer, max_length)
