"""Samples of well-known data sets, in the bytes that their authors published."""

import csv
import json

import pandas as pd
import pytest

import toy
from alteron.config.params import CorpusParams
from alteron.errors import AlteronError
from alteron.sources.pool import read_sources

FOLDER = toy.PUBLIC_DATA.parent / "as_published"

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the published samples are not in this checkout")


def read(name, task="topic", **params):
    pool = read_sources([FOLDER / name], CorpusParams(task=task, **params))
    return [(*source.texts, source.label) for source in pool.sources]


@pytest.mark.parametrize(
    ("name", "task", "quoting", "columns", "count"),
    [
        ("sst2_glue_dev.tsv", "sentiment", csv.QUOTE_NONE, ["sentence", "label"], 60),
        ("mnli_glue_train.tsv", "nli", csv.QUOTE_NONE, ["sentence1", "sentence2", "gold_label"], 48),
        ("imdb_counterfactual_dev_paired.tsv", "sentiment", csv.QUOTE_MINIMAL, ["Text", "Sentiment"], 60),
    ],
)
def test_tsv(name, task, quoting, columns, count):
    expected = pd.read_csv(FOLDER / name, sep="\t", quoting=quoting, dtype=str)[columns]
    assert read(name, task) == [(*texts, label.lower()) for *texts, label in expected.to_numpy()]
    assert len(expected) == count


def test_json_lines():
    records = map(json.loads, (FOLDER / "snli_1.0_test.jsonl").read_text("utf-8").splitlines())
    expected = [(each["sentence1"], each["sentence2"], each["gold_label"]) for each in records]
    assert expected.pop(46)[2] == "-"
    assert read("snli_1.0_test.jsonl", "nli") == expected


def test_csv_without_a_header():
    columns = {"text_columns": ("2", "3"), "label_column": "1"}
    for flags in ({}, columns):
        with pytest.raises(AlteronError, match="--no-header"):
            read("agnews_test.csv", **flags)
    expected = pd.read_csv(FOLDER / "agnews_test.csv", header=None, dtype=str).to_numpy()
    assert read("agnews_test.csv", no_header=True, **columns) == [(f"{a} {b}", label) for label, a, b in expected]
    assert len(expected) == 60


def test_folder_per_class():
    expected = [(path.read_text("utf-8"), path.parent.name) for path in FOLDER.glob("aclImdb/test/*/*.txt")]
    assert sorted(read("aclImdb/test")) == sorted(expected)
    assert len(expected) == 60
