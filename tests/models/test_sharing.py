"""Two versions with the same weights run a token sequence once between them."""

from collections import defaultdict
from pathlib import Path

import pytest
from transformers import AutoModelForSequenceClassification

import toy
from alteron.models.backends.forward import ForwardPass
from tiny import agreeing_reviews, save_tiny

# Each model's process runs this as it starts.
LOGGER = """
import os
from alteron.models.backends.forward import ForwardPass

logits, log = ForwardPass.logits, open(f"{os.getpid()}.log", "a", buffering=1)
ForwardPass.logits = lambda self, rows: print(*rows, sep="\\n", file=log) or logits(self, rows)
"""
LOADER = """
from transformers import AutoModelForSequenceClassification, AutoTokenizer

def load(model_dir):
    return AutoModelForSequenceClassification.from_pretrained(model_dir), AutoTokenizer.from_pretrained(model_dir)
"""


@pytest.fixture
def compare(run):
    def call(code):
        save_tiny("old")
        toy.write_csv("reviews.csv", agreeing_reviews("old"))
        flags = f"--task topic --no-search --mr-ids {toy.QUICK} --baseline old --candidate new --output-dir out"
        run(f"alteron check reviews.csv {flags}", code)

    return call


def test_a_changed_tokenizer_is_blocked_on_the_sequences_that_only_it_gives(compare, monkeypatch):
    save_tiny("new", do_lower_case=False)
    Path("logger").mkdir()
    Path("logger/sitecustomize.py").write_text(LOGGER)
    monkeypatch.setenv("PYTHONPATH", str(Path("logger").resolve()))
    compare(1)
    one, other = (set(log.read_text().splitlines()) for log in Path().glob("*.log"))
    assert len(one & other) < 0.5 * max(len(one), len(other))


@pytest.mark.parametrize("change", ["weight", "setting", "loader"])
@pytest.mark.usefixtures("one_process")
def test_a_version_that_may_differ_in_anything_else_runs_every_sequence_itself(compare, monkeypatch, change):
    model = AutoModelForSequenceClassification.from_pretrained(save_tiny("new"))
    if change == "weight":
        model.bert.embeddings.word_embeddings.weight.data[4] += 1  # of a token that no input has
    elif change == "setting":
        model.config.layer_norm_eps = 1e-11
    else:
        Path("new/loader.py").write_text(LOADER)
        Path("new/model.yaml").write_text("loader: loader.py:load\n")
    model.save_pretrained("new")
    logits, ran = ForwardPass.logits, defaultdict(set)
    monkeypatch.setattr(
        ForwardPass, "logits", lambda self, rows: ran[self].update(map(str, rows)) or logits(self, rows)
    )
    compare(0)
    *_, one, other = ran.values()  # the first is the one that labelled the reviews
    assert len(ran) == 3
    assert one == other
