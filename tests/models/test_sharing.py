"""Two versions with the same weights run a token sequence once between them."""

from pathlib import Path

import pytest

import toy
from tiny import agreeing_reviews, save_tiny

LOADER = """
import torch, transformers
from alteron.models.backends.forward import ForwardPass

def load(model_dir):
    logits, log = ForwardPass.logits, open(model_dir.name + ".log", "a", buffering=1)
    ForwardPass.logits = lambda self, rows: print(*rows, sep="\\n", file=log) or logits(self, rows)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(model_dir)
    {change}
    return model, transformers.AutoTokenizer.from_pretrained(model_dir)
"""


@pytest.fixture
def compare(run):
    def call(change="", **tokenizer):
        """Return the exit status, and the share of the baseline's token sequences that the candidate ran again."""
        save_tiny("old")
        save_tiny("new", **tokenizer)
        toy.write_csv("reviews.csv", agreeing_reviews("old"))
        for folder in "old", "new":
            Path(folder, "loader.py").write_text(LOADER.format(change=change if folder == "new" else ""))
            Path(folder, "model.yaml").write_text("loader: loader.py:load\n")
        flags = f"--task topic --no-search --mr-ids {toy.QUICK} --baseline old --candidate new --output-dir out"
        code = run(f"alteron check reviews.csv {flags}").code
        old, new = (set(Path(f"{folder}.log").read_text().splitlines()) for folder in ("old", "new"))
        return code, len(old & new) / len(old)

    return call


def test_a_changed_tokenizer_is_blocked_on_the_sequences_that_only_it_gives(compare):
    code, repeated = compare(do_lower_case=False)
    assert code == 1
    assert repeated < 0.5


@pytest.mark.parametrize(
    "change",
    [
        "model.bert.embeddings.word_embeddings.weight.data[4] += 1",  # of a token that no input has
        "model.bert.embeddings.LayerNorm.eps = 1e-11",
        "model.classifier.register_forward_hook(lambda *_: None)",
        "torch.Tensor.softmax = lambda self, axis: torch.softmax(self / 2, axis)",
    ],
)
def test_a_version_that_differs_in_anything_else_runs_every_sequence_itself(compare, change):
    assert compare(change) == (0, 1)
