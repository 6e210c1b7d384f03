"""Hugging Face models, against plain transformers."""

from pathlib import Path

import pandas as pd
import pytest
import torch
import transformers

import alteron
import toy
from alteron import AlteronError
from alteron.models.backends import huggingface
from alteron.models.backends.forward import ForwardPass
from tiny import LABELS, TEXTS, save_tiny


def predict(folder, inputs):
    return dict(huggingface.load(str(folder), None, None, toy.TOPIC).predict(inputs, None))


@pytest.mark.parametrize("pairs", [False, True])
@pytest.mark.parametrize(
    ("family", "limit", "options"), [("Bert", 32, {}), ("Bert", 32, {"padding_side": "left"}), ("Roberta", 31, {})]
)
def test_answers_equal_plain_transformers_and_long_texts_are_cut(tmp_path, family, limit, options, pairs):
    folder = save_tiny(tmp_path, family, **options)
    inputs = [(text, "the novel") if pairs else (text,) for text in TEXTS]
    found = predict(folder, inputs)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    for texts in inputs:
        logits = model(**tokenizer(*texts, truncation=True, max_length=limit, return_tensors="pt")).logits[0]
        assert found[texts].label == LABELS[logits.argmax()]
        assert found[texts].score == pytest.approx(logits.softmax(-1).max().item(), abs=1e-4)
    assert [texts for texts in inputs if found[texts].truncated] == inputs[-1:]


def watch_batches(monkeypatch, most=None, error=torch.OutOfMemoryError):
    """Record the size of each batch, and run out of memory on any larger than `most`."""
    sizes, logits = [], ForwardPass.logits

    def watched(self, batch):
        if most and len(batch) > most:
            raise error
        sizes.append(len(batch))
        return logits(self, batch)

    monkeypatch.setattr(ForwardPass, "logits", watched)
    return sizes


def test_inputs_with_the_same_tokens_are_run_once(tmp_path, monkeypatch):
    sizes = watch_batches(monkeypatch)
    found = predict(save_tiny(tmp_path), [("the film",), ("THE FILM",), ("the hotel",)])
    assert sizes == [2]
    assert found["the film",] == found["THE FILM",] != found["the hotel",]


@pytest.mark.parametrize("error", [torch.OutOfMemoryError, RuntimeError("MPS backend out of memory (MPS allocated)")])
def test_the_batch_is_halved_when_memory_runs_out(tmp_path, monkeypatch, error):
    sizes = watch_batches(monkeypatch, 2, error)
    assert len(predict(save_tiny(tmp_path), [(thing,) for thing in toy.THINGS[:8]])) == 8
    assert sizes == [2, 2, 2, 2]


def test_truncated_inputs_are_counted_and_an_edit_past_the_cut_is_the_same_tokens(run):
    save_tiny("tiny")
    Path("tiny/model.yaml").write_text("max_length: 8\n")
    toy.write_csv("data.csv", [("so " * 6 + "wonderful", "positive"), ("boring", "negative")])
    run("alteron corpus generate --sa-source data.csv --mr-ids space-injection --output-dir corpus", 0)
    result = run(
        "alteron snapshot baseline --no-search --model-dir tiny --model-version v1 --corpus-dir corpus --output-dir s",
        0,
    )
    assert "2 inputs were truncated" in result.err
    rows = {
        (row["source_label"], row["truncated"], row["same_tokens"]) for row in toy.read_csv("s/space-injection.csv")
    }
    assert rows == {("positive", "True", "True"), ("negative", "False", "False")}


def test_a_folders_tokenizer_serves_the_tokenizer_check(run):
    toy.write_csv("data.csv", toy.REVIEWS[:10])
    run(
        f"alteron corpus generate --topic-source data.csv --tokenizer-loader {save_tiny('tiny')} --output-dir corpus "
        "--mr-ids generic",
        0,
    )
    assert toy.read_csv("corpus/capitalization.csv") == []
    assert toy.read_csv("corpus/space-injection.csv")


def test_a_folder_cannot_stand_in_for_a_hub_id(check):
    save_tiny("acme/clf")
    Path("new/model.yaml").write_text("hub: acme/clf\n")
    check().failed_with("a local folder has this hub id's name")


def check_live(backend):
    def model(texts):
        found = dict(backend.predict([(text,) for text in texts], None))
        return [{"label": found[text,].label, "score": found[text,].score} for text in texts]

    alteron.check(pd.DataFrame(toy.REVIEWS, columns=["text", "label"]), model, model, mr_ids="capitalization")


def without_tokenizer(folder):
    for path in Path(save_tiny(folder)).glob("tokenizer*"):
        path.unlink()


def with_nan_weights(folder):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(save_tiny(folder))
    model.classifier.bias.data[1] = float("nan")
    model.save_pretrained(folder)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda folder: save_tiny(folder, head="Model"), "no weights for classifier.bias, classifier.weight"),
        (lambda folder: save_tiny(folder, labels=["LABEL_0", "LABEL_1"]), "unknown label 'LABEL_"),
        (lambda folder: save_tiny(folder, labels=["score"]), "one output"),
        (without_tokenizer, "the tokenizer's files are missing"),
        (with_nan_weights, "the score NaN"),
    ],
)
def test_a_broken_folder_is_refused(tmp_path, make, message):
    make(tmp_path)
    with pytest.raises(AlteronError, match=message):
        check_live(huggingface.load(str(tmp_path), None, None, toy.TOPIC))


@pytest.mark.parametrize(
    ("candidate", "code", "status"), [("v2-8bit", 0, "not-applicable"), ("v3-cased-input", 1, "blocked")]
)
@pytest.mark.usefixtures("one_process")
def test_the_demos_verdicts(check, tmp_path_factory, monkeypatch, candidate, code, status):
    monkeypatch.setenv("ALTERON_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "demo-cache"))  # v1 runs once
    models = toy.ROOT / "models"
    reviews = toy.read_csv(toy.ROOT / "data" / "sources" / "reviews.csv")
    data = toy.write_csv("demo.csv", [(row["text"], row["label"]) for row in reviews[:45]])
    check("--mr-ids capitalization space-injection", code, data, "sentiment", models / "v1", models / candidate)
    rows = {row["mr_id"]: row for row in toy.read_csv("out/regression_report.csv")}
    assert rows["capitalization"]["status"] == status
    assert float(rows["capitalization"]["source_accuracy_new"]) > 0.75


def test_the_demo_has_a_candidate_that_only_the_search_stops(check):
    Path("alteron.yaml").write_text("search: {budget: 700}\n")
    models, reviews = toy.ROOT / "models", toy.read_csv(toy.ROOT / "data" / "sources" / "reviews.csv")
    data = toy.write_csv("demo.csv", [(row["text"], row["label"]) for row in reviews[:80]])
    check("--mr-ids space-injection", 1, data, "sentiment", models / "v1", models / "v4-cut-at-emoji", search=True)
    summary = toy.read_json("out/ci_summary.json")
    assert {row["newly_failing"] for row in (*summary["guards"], *summary["relations"])} == {0}
    assert [row["measure"] for row in summary["search"] if row["status"] == "blocked"] == ["probe:emoji"]
