"""Sequence classifiers exported to ONNX, run with ONNX Runtime and tokenizers alone."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError, listing
from alteron.models.backends.backend import Backend, read_logits, require_head_for
from alteron.models.backends.batching import CPU_BUDGET, NO_LIMIT, ONE_AT_A_TIME, BatchLimits, TokenBackend
from alteron.models.backends.lexicon import Lexicon, vocabulary_of
from alteron.models.backends.reader import TokenizerView
from alteron.models.backends.tagger import TaggerBackend
from alteron.models.backends.tokens import Features
from alteron.task.inputs import Texts
from alteron.task.task import Task

_TOKENIZER, _TOKENIZER_CONFIG, _CONFIG = "tokenizer.json", "tokenizer_config.json", "config.json"
# Each input that can be fed, and the field of a tokenizers.Encoding that holds it.
_FIELDS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
_TYPES = {"tensor(int64)": "int64", "tensor(int32)": "int32", "tensor(bool)": "bool", "tensor(float)": "float32"}
# These count positions from after the padding token's index, so they take fewer tokens than they have positions.
_ROBERTA_KIN = re.compile("roberta|camembert|data2vec-text|ibert|longformer|luke|mpnet|xmod")
# A tensor's external_data entry in protobuf: the key "location", then the length of the path that follows.
_LOCATION = re.compile(rb"\x0a\x08location\x12([\x80-\xff]?[\x00-\x7f])")
_USE_A_LOADER = "Export a sequence classifier, or wrap this model in a loader."
_TRIED = (
    "The film was good, and the ending was better still.",
    "Nobody came to the station, so we walked home in the rain.",
    "Prices fell by 3% on Tuesday after a long and dull week.",
)


class OnnxBackend(TokenBackend):
    """A backend that runs a classifier's ONNX graph, whose axes may be fixed or dynamic."""

    def __init__(
        self, session: Any, tokenizer: Any, config: Mapping[str, Any], cut: Mapping[str, Any], task: Task
    ) -> None:
        """`cut` holds the arguments of the tokenizer's enable_truncation."""
        self._task = task
        self._session, self._tokenizer, self._config, self._cut = session, tokenizer, config, cut
        self._types = _input_types(session)
        self._output = _logits_name(session)
        self._rows, self._width = _fixed_size(session, 0), _fixed_size(session, 1)
        self._pad_id = config.get("pad_token_id")
        # With a mask, padding changes no answer. Without one, the model reads it, so the tokenizer's own stays.
        if "attention_mask" in self._types or not (tokenizer.padding or {}).get("length"):
            tokenizer.no_padding()
        if self._width and self._pad_id is None:
            raise AlteronError(
                f"The graph takes exactly {self._width} tokens, and no padding token is known. "
                f"Set pad_token_id in {_CONFIG}, or export with a dynamic sequence axis."
            )
        # Without a mask, padding would change the answers, unless every input gets the same width anyway.
        can_pad = self._width or (self._pad_id is not None and "attention_mask" in self._types)
        # With a fixed size, what a batch costs does not depend on its texts, so a count of rows replaces the budget.
        most_rows = self._rows
        if self._width and not most_rows:
            most_rows = max(1, CPU_BUDGET // self._width)
        budget = NO_LIMIT if most_rows else CPU_BUDGET
        self.limits = BatchLimits(budget if can_pad else ONE_AT_A_TIME, most_rows)
        self.max_length, self.positions = min(cut["max_length"], self._width or NO_LIMIT), _positions(config)
        tried = [self.outputs(self._encode([(text,)], self.max_length)) for text in _TRIED]
        require_head_for(task, tried[0].shape[-1], config.get("problem_type") == "multi_label_classification")
        self.labels = _labels(config, tried[0].shape[-1])
        self._gives_probabilities = all(_are_probabilities(row, task) for row in tried)

    def windows(self, text: str) -> list[tuple[Features, Any]]:
        """Return a text in pieces that fit the model, each as features and as a tokenizers.Encoding."""
        self._tokenizer.enable_truncation(**{**self._cut, "max_length": self.max_length})
        first = self._tokenizer.encode(text)
        return [(self._features(each), each) for each in (first, *first.overflowing)]

    def _features(self, encoding: Any) -> Features:
        return {name: getattr(encoding, _FIELDS[name]) for name in self._types}

    def reader(self) -> TokenizerView:
        """Return a view of the model's tokenizer, with the length to which inputs are cut."""

        def split(inputs: Sequence[Texts]) -> list[list[str]]:
            return [list(map(self._tokenizer.id_to_token, row["input_ids"])) for row in self._encode(inputs, None)]

        unknown = getattr(self._tokenizer.model, "unk_token", None)
        return TokenizerView(split, unknown, self.max_length, self._cut["direction"] == "left")

    def lexicon(self) -> Lexicon:
        """Return the tokenizer's vocabulary. ONNX Runtime shows no weights."""
        return Lexicon(vocabulary_of(self._tokenizer))

    def _encode(self, inputs: Sequence[Texts], limit: int | None) -> list[Features]:
        if limit is None:
            self._tokenizer.no_truncation()
        else:
            self._tokenizer.enable_truncation(**{**self._cut, "max_length": limit})
        return list(map(self._features, _encodings(self._tokenizer, inputs)))

    def _forward(self, batch: Sequence[Features]) -> Sequence[tuple[str, float | None]]:
        outputs, labels, task = self.outputs(batch), self.labels, self._task
        if task.shape == "labels" and self._gives_probabilities:
            return [task.read_result(dict(zip(labels, row)), "") for row in outputs.tolist()]
        if not task.gives_one_class:
            return [read_logits(task, labels, row) for row in outputs.tolist()]
        scores = outputs if self._gives_probabilities else _softmax(outputs)
        return [(labels[row.argmax()], float(row.max())) for row in scores]  # a NaN wins, and is refused by the caller

    def outputs(self, longest_first: Sequence[Features]) -> Any:
        """Pad a batch to the shape that the graph takes, run it, and return a row of outputs for each member."""
        import numpy as np

        batch, has_tokens = longest_first, self._task.shape == "spans"
        rows = [*batch, *[batch[-1]] * ((self._rows or 0) - len(batch))]  # copies fill a batch of fixed size
        width = self._width or max(len(row["input_ids"]) for row in rows)
        feed = {}
        for name, dtype in self._types.items():
            padding = [self._pad_id if name == "input_ids" else 0]
            feed[name] = np.array([row[name] + padding * (width - len(row[name])) for row in rows], dtype)
        [logits] = self._session.run([self._output], feed)
        if logits.ndim == 1 and self._task.shape == "number":
            logits = logits[:, None]
        if logits.ndim != 2 + has_tokens or len(logits) != len(rows) or logits.dtype.kind != "f":
            raise AlteronError(
                f"The output {self._output!r} is {logits.dtype} of shape {logits.shape} for {len(rows)} inputs, "
                f"not a row of logits for each{' token' * has_tokens}. Check the task. {_USE_A_LOADER}"
            )
        return logits[: len(batch)].astype("float32")


def _are_probabilities(outputs: Any, task: Task) -> bool:
    """Tell whether a graph's outputs for a text are probabilities already, and not logits.

    A second softmax or sigmoid would squeeze the scores together, and so hide a loss of confidence.
    """
    is_whole = abs(outputs.sum() - 1) < 2e-3 if task.gives_one_class else outputs.max() <= 1  # half precision rounds
    return bool(outputs.min() >= 0 and is_whole)


def _encodings(tokenizer: Any, inputs: Sequence[Texts]) -> Any:
    return tokenizer.encode_batch([texts if len(texts) == 2 else texts[0] for texts in inputs])


def _softmax(logits: Any) -> Any:
    import numpy as np

    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _labels(config: Mapping[str, Any], count: int) -> list[str]:
    indices = [str(index) for index in range(count)]
    names = config.get("id2label") or dict(zip(indices, indices))
    if set(names) != set(indices):
        raise AlteronError(
            f"The graph gives {count} logits, but id2label in {_CONFIG} names {listing(names)}. "
            f"Use the {_CONFIG} of the model that was exported."
        )
    return [str(names[index]) for index in indices]


def _input_types(session: Any) -> dict[str, str]:
    nodes = session.get_inputs()
    known = all(node.name in _FIELDS and node.type in _TYPES for node in nodes)
    if not (known and any(node.name == "input_ids" for node in nodes)):
        raise AlteronError(
            f"The graph takes {listing(f'{node.name} as {node.type}' for node in nodes)}. Alteron feeds input_ids and, "
            "if declared, attention_mask and token_type_ids. Export with those input_names, or use a loader."
        )
    return {node.name: _TYPES[node.type] for node in nodes}


def _logits_name(session: Any) -> str:
    names: list[str] = [node.name for node in session.get_outputs()]
    if len(names) > 1 and "logits" not in names:
        raise AlteronError(f"The graph gives {listing(names)}, and none is named logits. {_USE_A_LOADER}")
    return "logits" if "logits" in names else names[0]


def _fixed_size(session: Any, axis: int) -> int | None:
    """Return the size that the graph's inputs fix for an axis, or None if the axis is dynamic."""
    sizes = (node.shape[axis] for node in session.get_inputs() if len(node.shape) > axis)
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)


def _positions(config: Mapping[str, Any]) -> int:
    """Return how many tokens the model has positions for. Relative and rotary positions set no limit."""
    kind = config.get("position_embedding_type") or "absolute"
    rotary = any("rope" in key for key in config)
    if kind != "absolute" or rotary or config.get("position_biased_input") is False:
        return NO_LIMIT
    positions = config.get("max_position_embeddings") or config.get("n_positions") or 0
    skipped = config.get("pad_token_id", 1) + 1 if _ROBERTA_KIN.search(config.get("model_type", "")) else 0
    return positions - skipped if positions > 0 else NO_LIMIT


def _beside(file: Path, name: str) -> Path | None:
    """Return the file of this name beside the graph, or above its folder if that is onnx/. None if there is none."""
    folder = file.parent.resolve()
    places = (folder, folder.parent) if folder.name == "onnx" else (folder,)
    return next((place / name for place in places if (place / name).is_file()), None)


def _settings(file: Path, name: str) -> dict[str, Any]:
    """Return the JSON object in a file beside the graph. It is empty if there is no such file."""
    path = _beside(file, name)
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (TypeError, ValueError) as error:
        raise AlteronError(f"{path}: not a JSON object ({error}). Save it again from the exported model.") from error


def _external_weights(file: Path) -> list[Path]:
    """Return the files of weights that the graph refers to.

    They are found in its bytes, since ONNX Runtime does not tell, and parsing it would take the onnx package.
    """
    graph, names = file.read_bytes(), set()
    for found in _LOCATION.finditer(graph):
        length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(found[1]))
        names.add(graph[found.end() : found.end() + length].decode(errors="replace"))
    return [file.parent / name for name in sorted(names) if (file.parent / name).is_file()]


def files_beside(file: Path) -> list[Path]:
    """Return the other files that decide an ONNX model's answers: its tokenizer, settings and external weights."""
    described = (_beside(file, name) for name in (_TOKENIZER, _TOKENIZER_CONFIG, _CONFIG))
    return [*filter(None, described), *_external_weights(file)]


def _read_tokenizer(file: Path) -> Any:
    from tokenizers import Tokenizer

    if not (tokenizer_file := _beside(file, _TOKENIZER)):
        raise AlteronError(f"{file}: no {_TOKENIZER} beside it. Add it with tokenizer.save_pretrained().")
    try:
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
    except Exception as error:  # tokenizers raises nothing narrower
        raise AlteronError(f"{tokenizer_file}: not a tokenizer ({error}). Save it again.") from error
    # transformers follows the setting and tokenizers the normaliser, so the model that is served could be either.
    lowers = getattr(tokenizer.normalizer, "lowercase", None)
    setting = _settings(file, _TOKENIZER_CONFIG).get("do_lower_case")
    if {lowers, setting} == {True, False}:
        raise AlteronError(
            f"{tokenizer_file}: its normalizer has lowercase {json.dumps(lowers)}, but {_TOKENIZER_CONFIG} has "
            f"do_lower_case {json.dumps(setting)}. Set both as the model is served."
        )
    return tokenizer


def load_tokenizer(file: Path) -> Callable[[Sequence[Texts]], Sequence[Hashable]]:
    """Return a function that gives each input's token ids and type ids, uncut, by the tokenizer beside an ONNX file."""
    tokenizer = _read_tokenizer(file)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return lambda inputs: [(*each.ids, *each.type_ids) for each in _encodings(tokenizer, inputs)]


def load(file: Path, max_length: int | None, task: Task) -> Backend:
    """Load an ONNX file on the CPU, with the tokenizer and the settings beside it, and return its backend.

    Inputs are cut to `max_length` or, without one, to the limit that those files give.
    """
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # the official builds otherwise report usage to Microsoft
    import onnxruntime

    tokenizer = _read_tokenizer(file)
    options = onnxruntime.SessionOptions()
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():  # as PyTorch does, and a Ray worker needs
        options.intra_op_num_threads = int(threads)
    try:
        session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise AlteronError(
            f"{file}: ONNX Runtime cannot load it ({str(error).strip()}). "
            "Check that it is a whole export, with any external weights beside it."
        ) from error
    config, tokenizer_config = _settings(file, _CONFIG), _settings(file, _TOKENIZER_CONFIG)
    cut = tokenizer.truncation or {
        "max_length": int(min(tokenizer_config.get("model_max_length") or NO_LIMIT, _positions(config))),
        "direction": tokenizer_config.get("truncation_side", "right"),
    }
    backend = OnnxBackend(session, tokenizer, config, {**cut, "max_length": max_length or cut["max_length"]}, task)
    return TaggerBackend(backend, task) if task.shape == "spans" else backend
