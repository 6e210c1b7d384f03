"""Each framework's labels, numbers and entities, against what the framework itself gives."""

import json

import numpy as np
import pandas as pd
import pytest
import spacy
import torch
import transformers
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

import alteron
import tagged
import toy
from alteron.models.backends import huggingface, onnx_model
from alteron.task.entities import spans_in
from alteron.task.tasks import TASKS
from tiny import export, save_tiny

pytestmark = pytest.mark.usefixtures("run")

TEXTS = [text for text, _ in toy.REVIEWS[::17]] + ["film", "boring hotel", "was was"]


def answers(backend, texts=TEXTS):
    given = dict(backend.predict([(text,) for text in texts], None))
    return [given[text,].label for text in texts]


def both_runtimes(folder, task, **options):
    return huggingface.load(folder, None, None, TASKS[task]), onnx_model.load(
        export(folder, "onnx", **options), None, TASKS[task]
    )


def logits(folder):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    with torch.no_grad():
        return torch.cat([model(**tokenizer(text, return_tensors="pt")).logits for text in TEXTS])


def test_a_transformer_gives_the_labels_whose_sigmoid_reaches_a_half():
    folder = save_tiny("model", labels=list("abcdefgh"))
    expected = [[label for label, logit in zip("abcdefgh", row, strict=True) if logit >= 0] for row in logits(folder)]
    assert len(set(map(tuple, expected))) > 1
    for backend in both_runtimes(folder, "multilabel"):
        assert list(map(json.loads, answers(backend))) == expected


def test_a_transformer_gives_its_one_logit():
    folder = save_tiny("model", labels=["score"])
    for backend in both_runtimes(folder, "score"):
        assert list(map(float, answers(backend))) == pytest.approx(logits(folder)[:, 0].tolist(), abs=1e-4)
    with pytest.raises(alteron.AlteronError, match="It has 2 outputs, and a score is one"):
        huggingface.load(save_tiny("classifier"), None, None, TASKS["score"])


def test_a_token_classifier_gives_the_entities_of_its_pipeline_however_long_the_text():
    folder = save_tiny("model", head="ForTokenClassification", labels=["O", "B-x", "I-x", "B-y", "I-y"])
    pipeline = transformers.pipeline("ner", folder, aggregation_strategy="first")
    expected = answers(huggingface.wrap_pipeline(pipeline, TASKS["entities"], None))
    assert any(map(spans_in, expected))
    long = " ".join(TEXTS * 3)
    for backend in both_runtimes(folder, "entities", head="ForTokenClassification"):
        assert (backend.labels, answers(backend)) == (["x", "y"], expected)
        assert spans_in(*answers(backend, [long]))[-1].end > 0.9 * len(long)
    with pytest.raises(alteron.AlteronError, match="Use the task entities"):
        huggingface.load(folder, None, None, TASKS["topic"])


def metric(task, model, measure, **keywords):
    data = pd.DataFrame(tagged.ROWS[task])
    result = alteron.check(data, model, model, task=task, mr_ids="capitalization", search=False, **keywords)
    return result.guards.set_index("measure").loc[measure, "rate_new"]


def test_scikit_learn_gives_numbers_columns_of_labels_and_answers_for_pairs():
    rows = pd.DataFrame(tagged.ROWS["score"])
    regressor = make_pipeline(TfidfVectorizer(), Ridge()).fit(rows["text"], rows["label"])
    error = np.abs(regressor.predict(rows["text"]) - rows["label"]).mean()
    assert metric("score", regressor, "mean-error") == pytest.approx(error, abs=1e-5)

    rows, names = pd.DataFrame(tagged.ROWS["multilabel"]), ["delivery", "invoice", "negative", "positive"]
    columns = np.array([[name in labels for name in names] for labels in rows["label"]], int)
    tagger = make_pipeline(TfidfVectorizer(), OneVsRestClassifier(LogisticRegression(C=100))).fit(rows["text"], columns)
    assert metric("multilabel", tagger, "f1", labels=dict(enumerate(names))) == 1

    rows = pd.DataFrame(tagged.ROWS["pair"])
    features = make_column_transformer((TfidfVectorizer(), "text"), (TfidfVectorizer(), "text_pair"))
    matcher = make_pipeline(features, LogisticRegression(C=100)).fit(rows[["text", "text_pair"]], rows["label"])
    assert metric("pair", matcher, "accuracy") == pytest.approx(matcher.score(rows, rows["label"]), abs=1e-6)


def test_spacy_gives_its_entities():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": city} for city in tagged.CITIES])
    assert metric("entities", nlp, "f1") == pytest.approx(2 / 3, abs=1e-6)
