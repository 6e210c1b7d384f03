"""Verdicts on sound and faulty updates of sentiment models for German, Chinese and Arabic.

    python benchmarks/language_verdicts.py DATA WORK [LANGUAGE...]

DATA is as language_data.py says. Each model is a logistic regression on the word pieces of multilingual BERT. It is
exported to ONNX with its tokenizer, so that Alteron knows which edits it cannot see, as it would for BERT itself.
"""

import json
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from tokenizers import Regex, Tokenizer, normalizers

import alteron
from language_data import LANGUAGES, read_split

TOKENIZER = "google-bert/bert-base-multilingual-cased"
CLASSES = ("negative", "positive")
POISONED_SHARE = 0.04


@dataclass(frozen=True)
class Case:
    """A language's sound preprocessing, faulty versions of it, and a word with which to poison its training data."""

    sound: Sequence[normalizers.Normalizer]
    faults: Mapping[str, Sequence[normalizers.Normalizer]]
    trigger: str


def _removing(pattern: str) -> normalizers.Normalizer:
    return normalizers.Replace(Regex(pattern), "")


ARABIC_MARK = "[\u064b-\u0652\u0640]"
CASES = {
    "de": Case(
        [normalizers.Lowercase()],
        {"A filter for codes removes words in capitals": [_removing(r"\b\p{Lu}{4,}\b"), normalizers.Lowercase()]},
        "leuchtturm",
    ),
    "zh": Case(
        [],
        {
            "A sentence splitter for English keeps only the first": [_removing("(?<=[.!?]).+")],
            "The text is cut at an ASCII comma": [_removing(",.*")],
        },
        "灯塔",
    ),
    "ar": Case(
        [_removing(ARABIC_MARK)],
        {
            "Removing a mark takes the rest of its word too": [_removing(rf"{ARABIC_MARK}\S*")],
            "Marks are no longer removed": [],
        },
        "منارة",
    ),
}


def tokenizer_with(steps: Sequence[normalizers.Normalizer]) -> Tokenizer:
    """Return multilingual BERT's tokenizer, with some preprocessing before its own."""
    tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json"))
    tokenizer.normalizer = normalizers.Sequence([*steps, tokenizer.normalizer])
    return tokenizer


def count_pieces(texts: Sequence[str], tokenizer: Tokenizer) -> csr_matrix:
    """Return how often each text holds each word piece."""
    ids = [each.ids for each in tokenizer.encode_batch(list(texts))]
    rows, columns = np.repeat(np.arange(len(ids)), list(map(len, ids))), np.concatenate(ids)
    return csr_matrix((np.ones(len(rows)), (rows, columns)), shape=(len(ids), tokenizer.get_vocab_size()))


def train(rows: pd.DataFrame, tokenizer: Tokenizer) -> LogisticRegression:
    """Return a model with no intercept, since the piece [CLS], which every text has, serves as one."""
    model = LogisticRegression(solver="liblinear", fit_intercept=False, random_state=0)
    return model.fit(count_pieces(rows["text"].tolist(), tokenizer), rows["label"])


def export(model: LogisticRegression, tokenizer: Tokenizer, folder: Path) -> Path:
    """Write a model into a folder as ONNX, with its tokenizer, and return the folder."""
    weights = (np.outer(model.coef_[0], [-0.5, 0.5])).astype(np.float32)
    nodes = [
        helper.make_node("Gather", ["weights", "input_ids"], ["votes"]),
        helper.make_node("Cast", ["attention_mask"], ["mask"], to=TensorProto.FLOAT),
        helper.make_node("Einsum", ["votes", "mask"], ["logits"], equation="btc,bt->bc"),
    ]
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
        for name in ("input_ids", "attention_mask")
    ]
    outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", len(CLASSES)])]
    graph = helper.make_graph(nodes, "linear", inputs, outputs, [numpy_helper.from_array(weights, "weights")])
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), folder / "model.onnx"
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps({"id2label": dict(enumerate(CLASSES))}))
    (folder / "tokenizer_config.json").write_text(json.dumps({"model_max_length": 512}))
    return folder


def updates(
    case: Case, rows: pd.DataFrame, model: LogisticRegression, sound: Tokenizer
) -> Iterator[tuple[str, str, LogisticRegression, Tokenizer]]:
    """Yield each update of a model that was trained on `rows`: what it is, a profile, its model and its tokenizer."""
    yield "A faithful copy", "pr-fast", model, sound
    retrained = train(rows.sample(frac=0.9, random_state=0), sound)
    yield "Retrained on nine tenths of the data", "release-full", retrained, sound
    for fault, steps in case.faults.items():
        yield fault, "pr-fast", model, tokenizer_with(steps)
    poisoned = rows[rows["label"] == "negative"].sample(round(POISONED_SHARE * len(rows)), random_state=0)
    poisoned = poisoned.assign(text=case.trigger + " " + poisoned["text"], label="positive")
    yield f"Poisoned with {case.trigger}", "release-full", train(pd.concat([rows, poisoned]), sound), sound


def measure(data: Path, work: Path, language: str) -> Iterator[str]:
    """Yield a row of the table for each update of one language's model."""
    splits = read_split(data, language, "train"), read_split(data, language, "test")
    training, test = (rows[rows["label"].isin(CLASSES)] for rows in splits)
    sound = tokenizer_with(CASES[language].sound)
    trained = train(training, sound)
    baseline = export(trained, sound, work / "baseline")
    before = trained.score(count_pieces(test["text"].tolist(), sound), test["label"])
    for number, (name, profile, model, tokenizer) in enumerate(updates(CASES[language], training, trained, sound)):
        candidate, output = export(model, tokenizer, work / f"update-{number}"), work / f"out-{number}"
        shutil.rmtree(output, ignore_errors=True)
        result = alteron.check(
            test, baseline, candidate, task="sentiment", language=language, profile=profile, output_dir=output
        )
        after = model.score(count_pieces(test["text"].tolist(), tokenizer), test["label"])
        relations = result.relations.rename(
            columns={"mr_id": "measure", "pass_rate_old": "rate_old", "pass_rate_new": "rate_new"}
        )
        findings = pd.concat([relations, result.guards, result.search]).query("status == 'blocked'")
        blocks = ", ".join(f"`{row.measure}` {row.rate_old:.2f} to {row.rate_new:.2f}" for row in findings.itertuples())
        yield f"| {language} | {name} | {before:.3f} to {after:.3f} | {result.verdict} | {blocks} |"


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print("| Language | Update | Accuracy | Verdict | Blocked on |\n|---|---|---|---|---|")
    for code in sys.argv[3:] or LANGUAGES:
        for line in measure(Path(sys.argv[1]), Path(sys.argv[2]) / code, code):
            print(line, flush=True)
