"""Run a saved model with its own library and no Alteron. A copy of this file goes into each function's folder."""

import json
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

Input = Any  # a text, or a dict of premise and hypothesis
Answer = dict[str, Any]  # a label and its score
Predict = Callable[[list[Input]], list[Answer]]
BATCH = 16


def load_predictor(folder: Path) -> Predict:
    """Return a function that answers a list of inputs with whichever kind of model the folder holds."""
    if (folder / "serve.py").exists():
        serve = runpy.run_path(str(folder / "serve.py"))["load"](folder)
        return lambda inputs: [each if isinstance(each, dict) else {"label": each} for each in serve(inputs)]
    if (folder / "model.joblib").exists():
        return _scikit_learn(folder)
    labels = json.loads((folder / "config.json").read_text())["id2label"]
    run = _onnx(folder) if (folder / "model.onnx").exists() else _transformers(folder)

    def predict(inputs: list[Input]) -> list[Answer]:
        from scipy.special import softmax

        texts = [each if isinstance(each, str) else (each["premise"], each["hypothesis"]) for each in inputs]
        order = sorted(range(len(texts)), key=lambda number: len("".join(texts[number])))
        answers = {}
        for start in range(0, len(order), BATCH):
            numbers = order[start : start + BATCH]
            for number, row in zip(numbers, softmax(run([texts[n] for n in numbers]), axis=1), strict=True):
                answers[number] = {"label": labels[str(row.argmax())], "score": float(row.max())}
        return [answers[number] for number in range(len(texts))]

    return predict


def preprocessed(predict: Predict, clean: Callable[[Input], Input]) -> Predict:
    """Return a predictor that cleans each input first."""
    return lambda inputs: predict([clean(each) for each in inputs])


def overruled(predict: Predict, label: str, applies: Callable[[Input], object]) -> Predict:
    """Return a predictor that gives a fixed label to the inputs to which a rule applies."""
    return lambda inputs: [
        {**answer, "label": label} if applies(each) else answer
        for each, answer in zip(inputs, predict(inputs), strict=True)
    ]


def _scikit_learn(folder: Path) -> Predict:
    import joblib

    model = joblib.load(folder / "model.joblib")
    return lambda texts: [
        {"label": str(model.classes_[row.argmax()]), "score": float(row.max())} for row in model.predict_proba(texts)
    ]


def _transformers(folder: Path) -> Callable[[list[Any]], Any]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    model = AutoModelForSequenceClassification.from_pretrained(folder).eval()
    tokenizer = AutoTokenizer.from_pretrained(folder)

    def logits(texts: list[Any]) -> Any:
        with torch.inference_mode():
            return model(**tokenizer(texts, padding=True, truncation=True, return_tensors="pt")).logits.numpy()

    return logits


def _onnx(folder: Path) -> Callable[[list[Any]], Any]:
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    graph = onnxruntime.InferenceSession(folder / "model.onnx", options)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def logits(text: Any) -> Any:
        (tokens,) = tokenizer.encode_batch([text])
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        return graph.run(None, {each.name: np.array([given[each.name]]) for each in graph.get_inputs()})[0][0]

    return lambda texts: np.array([logits(text) for text in texts])
