import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

import toy
from alteron import AlteronError
from drawn import changed, data, gate, model, statuses

pytestmark = pytest.mark.usefixtures("run")

MAIL = ["spam"] * 190 + ["ham"] * 1210
FILTER = changed(MAIL, ham=range(15), spam=range(190, 205))
EAGER = changed(MAIL, ham=range(11), spam=range(190, 232))


def test_a_filter_that_marks_more_real_messages_blocks_though_accuracy_holds():
    result = gate(MAIL, FILTER, EAGER, output_dir="out")
    assert result.verdict == "blocked"
    assert statuses(result, "accuracy")[""] != "blocked"
    assert statuses(result, "class-precision") == {"ham": "passed", "spam": "blocked"}
    assert result.changes[0] == (
        "42 examples are now wrongly marked 'spam', up from 15. Its precision fell from 92% to 81%."
    )
    spam = toy.read_csv("out/classes.csv")[1]
    assert (spam["label"], spam["wrongly_given_old"], spam["wrongly_given_new"]) == ("spam", "15", "42")
    assert "ham as spam (15 to 42)" in repr(result)


def test_a_recall_that_falls_by_a_sixth_blocks_and_one_that_falls_by_a_twentieth_passes():
    labels = ["rare"] * 100 + ["a", "b"] * 950
    result = gate(labels, labels, changed(labels, a=range(17)))
    assert statuses(result, "class-recall")["rare"] == "blocked"
    assert "get 'a', up from 0" in result.changes[0]
    assert gate(labels, labels, changed(labels, a=range(5))).passed


def test_precision_that_is_traded_for_a_better_f1_passes_unless_the_team_says_otherwise():
    timid, bold = changed(MAIL, ham=range(90)), changed(MAIL, spam=range(190, 230))
    assert gate(MAIL, timid, bold).passed
    strict = "guards: {class_precision: {classes: {Spam: 0.05}}}"
    assert statuses(gate(MAIL, timid, bold, strict), "class-precision")["spam"] == "blocked"
    assert gate(MAIL, FILTER, EAGER, "guards: {class_precision: {threshold: 0.2}}").passed


def test_an_intended_change_covers_a_class_and_what_its_examples_do_to_the_others():
    intended = "intended_changes: [{label: ham, max_drop: 0.05, reason: Catch more., until: 2999-01-01}]"
    assert gate(MAIL, FILTER, EAGER, intended).passed


def test_the_figures_are_scikit_learns():
    rng = np.random.default_rng(0)
    truth = rng.choice(list("abcde"), 600, p=[0.5, 0.2, 0.15, 0.1, 0.05])
    old, new = (np.where(rng.random(600) < 0.8, truth, rng.choice(list("abcde"), 600)) for _ in range(2))
    result = gate(truth.tolist(), old.tolist(), new.tolist())
    for age, given in {"old": old, "new": new}.items():
        figures = result.classes[[f"precision_{age}", f"recall_{age}", f"f1_{age}", "n"]].to_numpy().T
        assert figures == pytest.approx(np.array(precision_recall_fscore_support(truth, given)), abs=1e-6)
        assert f"{f1_score(truth, given, average='macro'):.3f}" in repr(result).partition("Macro F1")[2][:40]


def test_topping_a_rare_class_up_does_not_flatter_its_precision():
    labels = ["rare"] * 60 + ["usual"] * 5940
    answers = changed(labels, rare=range(60, 6000, 10))
    rare = gate(labels, answers, answers).classes.set_index("label").loc["rare"]
    assert rare["n"] == 50
    assert rare["precision_new"] == pytest.approx(60 / 654, abs=0.02)


@pytest.mark.parametrize(
    ("floors", "sentence"),
    [
        ("precision: {spam: 0.95}", "The precision of 'spam' is 92.1%, below your floor of 95%. It was 92.1%."),
        ("recall: {spam: 0.93}", "The recall of 'spam' is 92.1%"),
        ("f1: {ham: 0.99}", "The F1 of 'ham' is 98.8%"),
        ("accuracy: 0.98", "Accuracy is 97.9%"),
        ("macro_f1: 0.96", "Macro F1 is 95.4%"),
    ],
)
def test_a_floor_blocks_a_candidate_that_is_no_worse_than_its_baseline(floors, sentence):
    result = gate(MAIL, FILTER, FILTER, f"floors: {{{floors}}}")
    assert result.verdict == "blocked"
    assert result.changes[0].startswith(sentence)


def test_floors_that_are_met_pass_and_those_that_cannot_be_checked_do_not():
    assert gate(MAIL, FILTER, FILTER, "floors: {precision: {spam: 0.9}, accuracy: 0.95}").passed
    with pytest.raises(AlteronError, match=r"floors: unknown label 'spm'\. Did you mean 'spam'"):
        gate(MAIL, FILTER, FILTER, "floors: {recall: {spm: 0.9}}")
    with pytest.raises(AlteronError, match="floors: they need labelled examples"):
        gate(MAIL, FILTER, FILTER, "floors: {accuracy: 0.9}", no_labels=True)
    declared = gate(MAIL, FILTER, FILTER, "floors: {recall: {scam: 0.9}}", labels={"scam": "scam"})
    assert statuses(declared, "floor:recall") == {"scam": "no-verdict"}


def timid(number):
    return 0.7 if 54 <= number < 190 else 0.95


def test_scores_that_shift_are_reported_and_at_an_operating_point_they_block():
    versions = model(FILTER), model(FILTER, score=timid)
    result = gate(MAIL, *versions)
    assert result.passed
    assert repr(result).startswith("Passed, with doubts: you can ship candidate in place of baseline. Bear in mind")
    assert "its scores have shifted." in repr(result)
    assert "calibration error rose" in repr(result)

    result = gate(MAIL, *versions, "operating_points: {spam: 0.9}")
    assert statuses(result, "class-recall") == {"ham": "passed", "spam": "passed", "spam > 0.9": "blocked"}
    assert "now recognised at a score above 0.9, down from" in result.changes[0]
    assert gate(MAIL, *versions, "operating_points: {spam: [0.2, 0.6]}").passed
    assert not gate(MAIL, *versions, "operating_points: {spam: 0.9}", no_labels=True).passed


def test_a_point_under_a_half_is_judged_by_the_other_class_s_score():
    unsure_of_ham = model(FILTER, score=lambda number: 0.7 if 205 <= number < 400 else 0.95)
    result = gate(MAIL, FILTER, unsure_of_ham, "operating_points: {spam: 0.2}")
    assert statuses(result, "class-precision")["spam > 0.2"] == "blocked"


def test_an_operating_point_that_the_answers_cannot_decide_is_an_error():
    with pytest.raises(AlteronError, match="the candidate gives no scores"):
        gate(
            MAIL,
            FILTER,
            lambda texts: [FILTER[int(each.split()[0])] for each in texts],
            "operating_points: {spam: 0.9}",
        )
    three = ["a", "b", "c"] * 50
    with pytest.raises(AlteronError, match=r"Use 0\.5 or more"):
        gate(three, three, three, "operating_points: {a: 0.3}")


def test_both_versions_times_are_given_and_kept_out_of_the_files(check):
    assert "ms for the old version, and" in check(code=0).err
    assert not any(b" ms " in content for content in toy.contents("out").values())
    assert "ms for the old version" not in check(code=0).err  # these answers came from the cache


def test_harm_to_the_texts_with_a_word_is_found_in_a_script_without_spaces():
    labels = ["a", "b"] * 500
    words = ["退款" if at < 40 and at % 2 else "你好" for at in range(1000)]
    texts = [f"{at} example {chr(0x4E00 + at)}{word}{chr(0x5E00 + at)}" for at, word in enumerate(words)]
    result = gate(data(labels).assign(text=texts), labels, changed(labels, a=range(1, 36, 2)), language="zh")
    assert statuses(result, "accuracy:with") == {"'退款'": "blocked"}
