"""Real scikit-learn topic models on AG News, where that data is at hand."""

import pickle
from functools import cache
from pathlib import Path

import pytest
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

import toy

DATA = toy.PUBLIC_DATA / "agnews"
LOADER = """
import pickle

def load(model_dir):
    model = pickle.loads((model_dir / "model.pickle").read_bytes())
    return lambda texts: [dict(zip(model.classes_, row)) for row in model.predict_proba(texts)]
"""
SWAP = {"World": "Sports", "Sports": "World"}

pytestmark = pytest.mark.skipif(not DATA.exists(), reason=f"AG News is not in {DATA}")


@cache
def trained(rows=7000, lowercase=True, swapped=False, constant=False):
    examples = toy.read_csv(DATA / "train.csv")[:rows]
    names = SWAP if swapped else {}
    classifier = DummyClassifier() if constant else SGDClassifier(loss="log_loss", alpha=1e-5, random_state=0)
    model = make_pipeline(TfidfVectorizer(lowercase=lowercase, sublinear_tf=True), classifier)
    model.fit([row["text"] for row in examples], [names.get(row["label"], row["label"]) for row in examples])
    return pickle.dumps(model)


def train(folder, **update):
    Path(folder, "model.pickle").write_bytes(trained(**update))
    Path(folder, "loader.py").write_text(LOADER)


@pytest.fixture
def stored(run, inputs, tmp_path_factory):
    """The flags for a corpus and the baseline's snapshot, which the first test to ask makes for all."""
    made = tmp_path_factory.getbasetemp() / "agnews"
    if not made.exists():
        toy.write_csv("eval.csv", [(row["text"], row["label"]) for row in toy.read_csv(DATA / "eval.csv")[:600]])
        train("old")
        run(f"alteron corpus generate --topic-source eval.csv --mr-ids generic --output-dir {made}/corpus", 0)
        flags = f"--model-dir old --model-version old --corpus-dir {made}/corpus --output-dir {made}/base"
        run(f"alteron snapshot baseline {flags}", 0)
    return f"--corpus-dir {made}/corpus --baseline-snapshot-dir {made}/base"


@pytest.mark.parametrize(
    ("update", "code", "cause"),
    [
        ({}, 0, "Passed"),
        ({"rows": None}, 0, "Passed"),
        ({"constant": True}, 1, "for every source"),
        ({"swapped": True}, 1, 'read as {"sports": "world", "world": "sports"}'),
        ({"rows": 100}, 1, "regressed against old on accuracy ("),
        ({"lowercase": False}, 1, "capitalization ("),
    ],
    ids=["identical", "more data", "constant", "permuted labels", "100 rows", "case-sensitive"],
)
def test_updates_get_their_verdict_and_their_cause(run, stored, update, code, cause):
    train("new", **update)
    assert (
        cause
        in run(f"alteron-ci {stored} --candidate-model-dir new --candidate-version new --output-dir out", code).out
    )
