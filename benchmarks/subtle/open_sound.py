"""The open sound updates: those that a team would want to ship."""

import html
import re

import minilm
import onnxruntime
import pandas as pd
import tfidf
from case import Update, case, served
from predictors import Answer, Predict, preprocessed
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_union


@case("tfidf", "agnews-sgd-0", retrain=True)
def sgd_news_new_seed(update: Update) -> None:
    """The stochastic trainer runs again with another seed."""
    update.copy("agnews-sgd-1")


@case("tfidf", "imdb-tfidf", retrain=True)
def tfidf_other_sample(update: Update) -> None:
    """The model is trained on as many rows, none of them the same."""
    tfidf.train(update.unseen.head(len(update.rows)), update.out)


@case("tfidf", "sst2-tfidf", retrain=True)
def tfidf_rolling_window(update: Update) -> None:
    """The oldest fifth of the training rows gives way to new ones."""
    tfidf.train(pd.concat([update.rows.iloc[1000:], update.unseen.head(1000)]), update.out)


@case("tfidf", "imdb-tfidf", retrain=True)
def penalty_retuned(update: Update) -> None:
    """The penalty on the weights is a third as strong."""
    tfidf.train(update.rows, update.out, trainer=tfidf.regression(30))


@case("tfidf", "agnews-tfidf", retrain=True)
def sigmoid_calibration(update: Update) -> None:
    """The scores are calibrated by cross-validation."""
    tfidf.train(update.rows, update.out, trainer=CalibratedClassifierCV(tfidf.regression(), cv=3, ensemble=False))


@case("tfidf", "agnews-tfidf", retrain=True)
def character_features_added(update: Update) -> None:
    """Character n-grams join the word features."""
    characters = tfidf.vectorizer(analyzer="char_wb", ngram_range=(3, 5))
    tfidf.train(update.rows, update.out, make_union(tfidf.vectorizer(), characters))


@case("transformers", "sst2-minilm-0", retrain=True)
def minilm_seed_1(update: Update) -> None:
    """The same training runs with another seed."""
    update.copy("sst2-minilm-1")


@case("transformers", "sst2-minilm-3", retrain=True)
def minilm_seed_4(update: Update) -> None:
    """The same training runs with another seed."""
    update.copy("sst2-minilm-4")


@case("transformers", "agnews-minilm-0", retrain=True)
def minilm_news_new_seed(update: Update) -> None:
    """The same training runs with another seed."""
    update.copy("agnews-minilm-1")


@case("transformers", "sst2-minilm-1", retrain=True)
def minilm_more_data(update: Update) -> None:
    """The model is trained on half as many rows again."""
    minilm.train(pd.concat([update.rows, update.unseen.head(1500)]), update.out, seed=6)


@case("transformers", "sst2-minilm-2", retrain=True)
def reviews_trained_further(update: Update) -> None:
    """The baseline is trained further on new rows."""
    update.train_further(update.unseen.head(200))


@case("transformers", "snli-minilm-0", retrain=True)
def pairs_trained_further(update: Update) -> None:
    """The baseline is trained further on new rows."""
    update.train_further(update.unseen.head(600))


@case("transformers", "sst2-minilm-1")
def weights_through_bfloat16(update: Update) -> None:
    """The weights are rounded to bfloat16 for storage, and run in full precision."""
    with minilm.edited(update.baseline, update.out) as (model, _):
        model.bfloat16().float()


@case("transformers", "agnews-minilm-0")
def length_limit_raised(update: Update) -> None:
    """The limit is raised from 128 tokens to 256."""
    with minilm.edited(update.baseline, update.out, model_max_length=256):
        pass


@case("onnx", "sst2-minilm-0")
def reviews_exported(update: Update) -> None:
    """The model is exported faithfully to ONNX."""
    update.copy("sst2-minilm-0-onnx")


@case("onnx", "snli-minilm-0")
def pairs_exported(update: Update) -> None:
    """The model is exported faithfully to ONNX."""
    update.copy("snli-minilm-0-onnx")


@case("onnx", "agnews-minilm-0-onnx")
def graph_optimised(update: Update) -> None:
    """ONNX Runtime folds constants and fuses nodes ahead of time."""
    update.copy(update.baseline.name)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(update.out / "model.onnx")
    onnxruntime.InferenceSession(update.baseline / "model.onnx", options)


@case("onnx", "sst2-minilm-0-onnx")
def unicode_forms_folded(update: Update) -> None:
    """The tokenizer gains NFKC normalisation, so that it reads ligatures and full-width letters."""
    with minilm.edited_tokenizer(update.baseline, update.out) as tokenizer:
        tokenizer["normalizer"] = {"type": "Sequence", "normalizers": [{"type": "NFKC"}, tokenizer["normalizer"]]}


@served("agnews-tfidf-function")
def entities_decoded(predict: Predict) -> Predict:
    """HTML entities are decoded before the model sees the text."""
    return preprocessed(predict, html.unescape)


@served("imdb-tfidf-labels")
def line_break_tags_removed(predict: Predict) -> Predict:
    """HTML line breaks become spaces."""
    return preprocessed(predict, lambda text: re.sub(r"<br\s*/?>", " ", text))


@served("sst2-tfidf-function")
def cache_keyed_on_text(predict: Predict) -> Predict:
    """Answers are cached under the whole text."""
    cache: dict[str, Answer] = {}
    return lambda texts: [cache.setdefault(text, answer) for text, answer in zip(texts, predict(texts), strict=True)]


@served("sst2-minilm-0-function")
def quotes_and_spaces_tidied(predict: Predict) -> Predict:
    """Curly quotes are straightened, and runs of white space become one space."""
    return preprocessed(predict, lambda text: " ".join(text.translate(str.maketrans("‘’“”", "''\"\"")).split()))


@case("function", "snli-minilm-0-function")
def runtime_swapped(update: Update) -> None:
    """The service moves from PyTorch to ONNX Runtime."""
    update.copy("snli-minilm-0-onnx-function")


@case("function", "imdb-sgd-0-function", retrain=True)
def service_new_sgd(update: Update) -> None:
    """The service gets a linear model trained with another seed."""
    update.copy("imdb-sgd-1-function")
