"""Models whose answers depend on their batch, or on chance."""

from pathlib import Path

import pytest

import toy
from tiny import agreeing_reviews, save_tiny

# Right when alone, and wrong on capitals whenever it has company.
BATCHY = "[answer(t if len(texts) == 1 or not t.isupper() else '') | {'score': 0.5 + 0.5 / len(texts)} for t in texts]"
NOISY = "[answer(t if RANDOM.random() > 0.2 else '') for t in texts]"
INT8 = """
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

def load():
    model, tokenizer = AutoModelForSequenceClassification.from_pretrained("v1"), AutoTokenizer.from_pretrained("v1")
    return torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}, dtype=torch.qint8), tokenizer
"""


def manifest(folder="out/snapshots/candidate"):
    return toy.read_json(f"{folder}/snapshot_manifest.json")


def test_a_stable_model_stays_in_batches_and_has_no_noise_column(ci):
    out = ci("", 0).out
    assert "Noise" not in out
    assert "from run to run" not in out
    assert (manifest()["stability"], manifest()["batch_size"]) == ("stable", None)


def test_a_batch_dependent_model_runs_one_input_at_a_time_unless_told_otherwise(ci):
    toy.write_model("new", predict=BATCHY, settings="batch_size: 16")
    assert "v2's answers depend on the batch, so it ran one input at a time." in ci("", 0).out
    toy.write_model("new", predict=BATCHY, settings="force_batching: true")
    assert "force_batching kept it in batches" in ci("", 1).out


def test_a_random_models_disagreement_with_itself_stands_beside_the_deltas(ci):
    toy.write_model("new", predict=NOISY)
    toy.edit("new/loader.py", "GOOD =", "RANDOM = __import__('random').Random(0)\nGOOD =")
    out = ci("", 1).out  # it is wrong on a tenth of the sources
    assert "v2 is random" in out
    assert "serving:repeats" in toy.read_json("out/ci_summary.json")["reason"]
    assert "Noise" in out
    # Half the sources are positive, and two runs differ on one of those with chance 2 * 0.2 * 0.8.
    assert manifest()["self_disagreement"]["accuracy"] == pytest.approx(0.16, abs=0.07)
    for row in toy.read_csv("out/regression_report.csv"):
        assert row["self_disagreement_old"] == ""
        assert 0.05 < float(row["self_disagreement_new"]) < 0.4


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
@pytest.mark.usefixtures("one_process")
def test_an_int8_model_gets_the_same_verdict_whatever_the_batch_size(run):
    toy.write_csv("data.csv", agreeing_reviews(save_tiny("v1"))[::2])
    run("alteron corpus generate --sa-source data.csv --mr-ids space-injection --output-dir corpus", 0)
    run(
        "alteron snapshot baseline --no-search --model-dir v1 --model-version v1 --corpus-dir corpus --output-dir base",
        0,
    )
    Path("int8").mkdir()
    Path("int8/loader.py").write_text(INT8)

    def gate(settings):
        Path("int8/model.yaml").write_text(f"loader: loader.py:load\n{settings}")
        flags = "--corpus-dir corpus --baseline-snapshot-dir base --candidate-model-dir int8 --candidate-version v2"
        code = run(f"alteron-ci --no-search {flags} --output-dir out").code
        tables = {name: data for name, data in toy.contents("out").items() if name.endswith(".csv")}
        return code, tables | {"guards.csv": toy.read_csv("out/guards.csv")[:4]}  # the last is on its batches

    alone = gate("batch_size: 1")
    assert alone[0] in (0, 1)
    assert gate("batch_size: 64") == alone
    assert manifest()["stability"] == "batch-dependent"
    assert gate("batch_size: 64\nforce_batching: true") != alone


@pytest.mark.usefixtures("one_process")
def test_a_model_that_is_left_in_training_mode_is_run_in_it(check):
    toy.write_csv("reviews.csv", agreeing_reviews(save_tiny("v1"))[::4])
    Path("served.py").write_text(INT8.partition("    return")[0] + "    return model.train(), tokenizer\n")
    result = check(baseline="v1", candidate="served.py:load")
    assert "in training mode" in result.err
    assert "Look for dropout or sampling that was left on." in result.out
