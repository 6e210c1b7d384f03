"""Two versions with the same weights run a token sequence once between them."""

from pathlib import Path

import pytest
from transformers import AutoModelForSequenceClassification

import toy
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
def compare(run, monkeypatch):
    def call():
        """Return the exit status, and the share of one version's token sequences that the other ran too."""
        save_tiny("old")
        toy.write_csv("reviews.csv", agreeing_reviews("old"))
        Path("logger").mkdir()
        Path("logger/sitecustomize.py").write_text(LOGGER)
        monkeypatch.setenv("PYTHONPATH", str(Path("logger").resolve()))
        flags = f"--task topic --no-search --mr-ids {toy.QUICK} --baseline old --candidate new --output-dir out"
        code = run(f"alteron check reviews.csv {flags}").code
        one, other = (set(log.read_text().splitlines()) for log in Path().glob("*.log"))
        return code, len(one & other) / max(len(one), len(other))

    return call


def test_a_changed_tokenizer_is_blocked_on_the_sequences_that_only_it_gives(compare):
    save_tiny("new", do_lower_case=False)
    code, repeated = compare()
    assert code == 1
    assert repeated < 0.5


@pytest.mark.parametrize("change", ["weight", "setting", "loader"])
def test_a_version_that_may_differ_in_anything_else_runs_every_sequence_itself(compare, change):
    model = AutoModelForSequenceClassification.from_pretrained(save_tiny("new"))
    if change == "weight":
        model.bert.embeddings.word_embeddings.weight.data[4] += 1  # of a token that no input has
    elif change == "setting":
        model.config.layer_norm_eps = 1e-11
    else:
        Path("new/loader.py").write_text(LOADER)
        Path("new/model.yaml").write_text("loader: loader.py:load\n")
    model.save_pretrained("new")
    assert compare() == (0, 1)
