"""Fine-tune, edit and export MiniLM classifiers."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 128
BATCH = 16
ROWS_SORTED_TOGETHER = 320
MIXED_PRECISION = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # slower where it is emulated


def train(rows: pd.DataFrame, out: Path, seed: int = 0, start: Path | None = None, rate: float = 1.5e-4) -> None:
    """Train every weight for one pass over the rows, from the pretrained encoder or from a classifier, and save it."""
    torch.manual_seed(seed)
    names = dict(enumerate(sorted(set(rows["label"]))))
    head = {} if start else {"id2label": names, "label2id": {name: number for number, name in names.items()}}
    model = AutoModelForSequenceClassification.from_pretrained(start or PRETRAINED, **head).train()
    tokenizer = AutoTokenizer.from_pretrained(start or PRETRAINED, model_max_length=MAX_TOKENS)
    batches = list(_batches(rows, Random(seed)))
    optimizer = torch.optim.AdamW(model.parameters(), lr=rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
    for batch in batches:
        columns = [list(batch[name]) for name in batch if name != "label"]
        labels = torch.tensor([model.config.label2id[name] for name in batch["label"]])
        tokens = tokenizer(*columns, padding=True, truncation=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16, enabled=MIXED_PRECISION):
            loss = model(**tokens, labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    _save(model, tokenizer, out)


@contextmanager
def edited(source: Path, out: Path, **tokenizer_options: Any) -> Iterator[tuple[Any, Any]]:
    """Load a classifier and its tokenizer for the block to change, then save them."""
    model = AutoModelForSequenceClassification.from_pretrained(source)
    tokenizer = AutoTokenizer.from_pretrained(source, **tokenizer_options)
    with torch.no_grad():
        yield model, tokenizer
    _save(model, tokenizer, out)


@contextmanager
def edited_tokenizer(source: Path, out: Path) -> Iterator[Any]:
    """Copy a model's folder, and give the block its tokenizer.json to change."""
    shutil.copytree(source, out, dirs_exist_ok=True)
    settings = json.loads((out / "tokenizer.json").read_text())
    yield settings
    (out / "tokenizer.json").write_text(json.dumps(settings))


def export(source: Path, out: Path) -> None:
    """Export a classifier to ONNX, with its tokenizer and labels beside it."""
    model = AutoModelForSequenceClassification.from_pretrained(source, attn_implementation="eager").eval()
    example = AutoTokenizer.from_pretrained(source)(["Yes.", "A longer text."], padding=True, return_tensors="pt")
    inputs = [name for name in ("input_ids", "attention_mask", "token_type_ids") if name in example]
    torch.onnx.export(
        model,
        tuple(example[name] for name in inputs),
        out / "model.onnx",
        input_names=inputs,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in inputs} | {"logits": {0: "batch"}},
        dynamo=False,
    )
    for settings in source.glob("*.json"):
        shutil.copy(settings, out)


def export_in_8_bits(source: Path, out: Path) -> None:
    """Export a classifier to ONNX with 8-bit weights, which a processor runs several times as fast."""
    from onnxruntime.quantization import quantize_dynamic

    export(source, out)
    quantize_dynamic(out / "model.onnx", out / "model.onnx", op_types_to_quantize=["MatMul"], per_channel=True)


def _save(model: Any, tokenizer: Any, out: Path) -> None:
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.enable_truncation(tokenizer.model_max_length)
    model.save_pretrained(out)
    tokenizer.save_pretrained(out)


def _batches(rows: pd.DataFrame, random: Random) -> Iterator[pd.DataFrame]:
    """Yield batches in random order, each of like lengths so that little time goes to padding."""
    lengths = [len(" ".join(row).split()) for row in rows.to_numpy()]
    order = random.sample(range(len(rows)), len(rows))
    for start in range(0, len(order), ROWS_SORTED_TOGETHER):
        alike = sorted(order[start : start + ROWS_SORTED_TOGETHER], key=lengths.__getitem__)
        cuts = range(0, len(alike), BATCH)
        yield from (rows.iloc[alike[cut : cut + BATCH]] for cut in random.sample(cuts, len(cuts)))
