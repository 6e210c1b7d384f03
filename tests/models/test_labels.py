"""Labels that do not match by name, and models that give no confidence or no label."""

import re
from pathlib import Path

import pytest

import scripted
import toy
from alteron.models.labels import LabelMap

ANSWERS = "[{{'label': {names}[answer(text)['label'] == 'POSITIVE'], 'score': 0.9}} for text in texts]"


def naming(folder, negative, positive):
    toy.write_model(folder, predict=ANSWERS.format(names=[negative, positive]))


def number_the_data(negative=0, positive=1):
    toy.write_csv("reviews.csv", [(text, positive if label == "positive" else negative) for text, label in toy.REVIEWS])


@pytest.mark.parametrize(
    ("names", "flag"),
    [
        (("LABEL_0", "LABEL_1"), "--labels LABEL_0=negative LABEL_1=positive"),
        (("LABEL_1", "LABEL_0"), "--labels LABEL_0=positive LABEL_1=negative"),
        ((0, 1), "--labels 0=negative 1=positive"),
        ((-1, 1), "--candidate-labels -1=negative 1=positive"),
        (("1 star", "Positive"), "--labels '1 star=negative'"),
    ],
)
def test_unmatched_labels_stop_the_run_with_a_mapping_that_can_be_pasted(check, names, flag):
    naming("new", *names)
    stopped = check()
    stopped.failed_with("Model new: It returned the unknown label", "200 of 200 sources right", f"\n  {flag}\n")
    assert not Path("out/ci_summary.json").exists()
    check(flag, 0)
    with Path("new/model.yaml").open("a") as file:
        file.write(re.search(r"labels: \{.*", stopped.err)[0])
    check("", 0)


def test_numbered_data_is_offered_the_models_names_which_let_negation_run(check):
    number_the_data()
    check(task="sentiment").failed_with("--labels NEGATIVE=0 POSITIVE=1", "is read: --labels 0=negative 1=positive")
    naming("new", 0, 1)  # trained on the data as it is
    check("--labels 0=negative,1=positive --mr-ids negation capitalization", 0, task="sentiment")
    assert {row["source_label"] for row in toy.read_csv("out/corpus/negation.csv")} == {"negative", "positive"}


def test_numbers_that_are_off_by_one_are_not_matched_in_part(check):
    number_the_data(1, 2)
    for folder in "old", "new":
        naming(folder, 0, 1)
    check().failed_with("--baseline-labels 0=1 1=2")
    check("--baseline-labels 0=1 1=2 --candidate-labels 0=1 1=2", 0)


def test_each_version_can_have_its_own_order(check):
    naming("old", "LABEL_0", "LABEL_1")
    naming("new", "LABEL_1", "LABEL_0")
    shared = "--labels LABEL_0=negative LABEL_1=positive"
    assert "labels look permuted" in check(shared, 1).out
    check(f"{shared} --candidate-labels LABEL_0=positive LABEL_1=negative", 0)


def test_a_reported_permutation_can_be_pasted_when_the_data_was_renamed(check):
    number_the_data()
    naming("old", 0, 1)
    naming("new", 1, 0)
    shared = "--labels 0=negative 1=positive"
    assert 'read as {"negative": "positive", "positive": "negative"}' in check(shared, 1).out
    check(f"{shared} --candidate-labels negative=positive positive=negative", 0)


def test_a_baseline_with_two_of_its_classes_swapped_is_no_evidence(check):
    scripted.write_data([number % 4 for number in range(200)], "abcd")
    for folder in "old", "new":
        scripted.write_model(folder, answers=list("adcb"))
    check(data="data.csv").failed_with('The baseline\'s labels look permuted: read as {"b": "d", "d": "b"}')
    check("--baseline-labels b=d d=b --candidate-labels b=d d=b", 0, data="data.csv")


def test_finer_classes_are_mapped_to_the_coarser_ones(check):
    stars = "1 + 3 * (answer(text)['label'] == 'POSITIVE') + ('film' in prepare(text))"
    toy.write_model("new", predict=f"[{stars} for text in texts]")
    check().failed_with("--labels 1=negative 2=negative 4=positive 5=positive", "200 of 200")


def test_booleans_match_ones_and_zeros(check):
    number_the_data()
    naming("old", False, True)
    toy.write_model(
        "new", predict="__import__('numpy').array([float(answer(t)['label'] == 'POSITIVE') for t in texts])"
    )
    check("", 0)


def test_the_step_by_step_commands_take_a_mapping(run, ci):
    naming("new", "LABEL_0", "LABEL_1")
    flag = "--labels LABEL_0=negative LABEL_1=positive"
    ci().failed_with(flag)
    ci(flag, 0)
    run(
        f"alteron snapshot baseline --no-search {flag} --model-dir new --model-version v2 "
        "--corpus-dir corpus --output-dir b",
        0,
    )


@pytest.mark.parametrize(("flag", "message"), [("negative positive", "maps no label"), ("a=b A=c", "mapped twice")])
def test_a_bad_mapping_exits_2(check, flag, message):
    check(f"--labels {flag}").failed_with(message)


@pytest.mark.parametrize(
    ("mapping", "idle"),
    [
        ("positive=good neg=bad", "'neg'"),
        ("negativ=- postive=negative", "'negativ', 'postive'"),
        ("LABEL_0=negative positif=positive neutral=-", None),  # for a model's answers
        ("positive=negative negative=positive", None),
    ],
)
def test_a_new_name_that_can_apply_to_nothing_is_named(run, mapping, idle):
    toy.write_csv("data.csv", toy.REVIEWS[:10])
    line = "alteron corpus generate --topic-source data.csv --mr-ids capitalization --output-dir corpus"
    said = run(f"{line} --labels {mapping}", 0).err
    assert re.findall(r"No row is labelled (.*)\. The labels are", said) == ([idle] if idle else [])


def test_a_model_s_own_mapping_may_use_its_names_or_the_data_s():
    own = {"0": "positive", "Positive": "negative", "2": "-"}
    assert LabelMap.of(["negative", "positive"], {"0": "negative", "1": "positive"}, own).idle_keys("01") == ["2"]


def test_a_class_that_the_data_lacks_can_count_as_wrong(check):
    toy.write_model("new", predict="['neutral' if 'hotel' in prepare(text) else answer(text) for text in texts]")
    check().failed_with("--labels neutral=-", "counts as wrong")
    out = check("--labels neutral=-", 1).out
    assert "accuracy (1.000 to 0.900)" in out
    assert re.search(r"new gave \d+ answers that are none of the labels", out)


def test_no_answer_is_not_a_flipped_label(check):
    toy.write_model("new", predict="['?' if ' not ' in text else answer(text) for text in texts]")
    assert "negation (1.000 to 0.000)" in check("--labels ?=- --mr-ids negation", 1, task="sentiment").out


def test_without_a_confidence_both_versions_are_judged_on_the_label_alone(check):
    toy.write_model("old", predict="[answer(text) | {'score': 0.6 if '!' in text else 0.9} for text in texts]")
    toy.write_model(
        "new", predict="[answer('' if '!' in text and 'film' in text else text)['label'] for text in texts]"
    )
    out = check("--mr-ids exclamation capitalization --profile release-full", 0, task="sentiment").out
    assert "new gives no confidence, so every relation is judged on the label alone" in out
    row = toy.read_csv("out/regression_report.csv")[0]
    assert (row["mr_id"], row["pass_rate_old"], row["pass_rate_new"]) == ("exclamation", "1.0", "0.95")
    assert {row["score"] for row in toy.read_csv("out/snapshots/candidate/sources.csv")} == {""}
