"""The sealed sound updates: those that a team would want to ship."""

import re

import minilm
import pandas as pd
import tfidf
from case import Update, case, served
from onnxruntime.quantization import QuantType, quantize_dynamic
from predictors import Predict, preprocessed


@case("tfidf", "sst2-sgd-0", retrain=True)
def sgd_reviews_new_seed(update: Update) -> None:
    """The stochastic trainer runs again with another seed."""
    update.copy("sst2-sgd-1")


@case("tfidf", "agnews-tfidf", retrain=True)
def tfidf_twice_the_data(update: Update) -> None:
    """The model is trained on twice the rows."""
    tfidf.train(pd.concat([update.rows, update.unseen]), update.out)


@case("tfidf", "imdb-tfidf")
def weights_rounded(update: Update) -> None:
    """The weights are rounded to two decimals, so that the file compresses well."""
    pipeline = tfidf.load(update.baseline)
    pipeline[-1].coef_ = pipeline[-1].coef_.round(2)
    tfidf.save(pipeline, update.out)


@case("transformers", "sst2-minilm-1", retrain=True)
def minilm_seed_2(update: Update) -> None:
    """The same training runs with another seed."""
    update.copy("sst2-minilm-2")


@case("transformers", "sst2-minilm-2", retrain=True)
def minilm_seed_3(update: Update) -> None:
    """The same training runs with another seed."""
    update.copy("sst2-minilm-3")


@case("transformers", "sst2-minilm-4", retrain=True)
def minilm_other_sample(update: Update) -> None:
    """The model is trained on as many rows, none of them the same."""
    minilm.train(update.unseen.head(len(update.rows)), update.out, seed=5)


@case("transformers", "sst2-minilm-3")
def temperature_scaling(update: Update) -> None:
    """The logits are divided by a temperature, which changes scores and no label."""
    with minilm.edited(update.baseline, update.out) as (model, _):
        for weight in model.classifier.parameters():
            weight /= 1.2


@case("onnx", "sst2-minilm-0-onnx")
def matrices_in_8_bits(update: Update) -> None:
    """The graph's matrix products are quantised to 8 bits."""
    update.copy(update.baseline.name)
    graphs = update.baseline / "model.onnx", update.out / "model.onnx"
    quantize_dynamic(*graphs, op_types_to_quantize=["MatMul"], per_channel=True, weight_type=QuantType.QUInt8)


@case("onnx", "sst2-minilm-0-onnx", retrain=True)
def new_seed_exported(update: Update) -> None:
    """A run with another seed is exported in the same way."""
    update.copy("sst2-minilm-2-onnx")


@served("agnews-tfidf-labels")
def links_removed(predict: Predict) -> Predict:
    """Links are removed, and the text around them is kept."""
    return preprocessed(predict, lambda text: re.sub(r"https?://[^\s\"<>]+", " ", text))


@served("imdb-tfidf-function")
def smaller_requests(predict: Predict) -> Predict:
    """Inputs go to the model eight at a time, and scores come back rounded to three decimals."""
    return lambda texts: [
        answer | {"score": round(answer["score"], 3)}
        for start in range(0, len(texts), 8)
        for answer in predict(texts[start : start + 8])
    ]


@case("function", "sst2-minilm-0-labels", retrain=True)
def service_new_minilm(update: Update) -> None:
    """The service gets a transformer trained with another seed."""
    update.copy("sst2-minilm-3-labels")
