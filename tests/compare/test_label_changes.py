import pytest

from alteron import AlteronError
from drawn import changed, gate, model, statuses

pytestmark = pytest.mark.usefixtures("run")

OLD, ALL = ["bill", "card", "loan"], ["bill", "card", "loan", "refund"]
LABELS = ["refund"] * 100 + OLD * 300
BEFORE = changed(LABELS, bill=range(100))


@pytest.mark.parametrize("lists", [True, False])
def test_a_new_class_hides_no_fall_on_the_old_ones(lists):
    old, listing = model(BEFORE, OLD if lists else None), ALL if lists else None
    result = gate(LABELS, old, model(changed(LABELS, refund=range(100, 136)), listing))
    assert statuses(result, "accuracy") == {"without the new class": "blocked"}
    assert "Accuracy fell from 100.0% to 96.0% on 900 labelled examples (without the new class)" in result.changes[0]

    result = gate(LABELS, old, model(LABELS, listing))
    assert result.passed
    assert any("'refund' is new. The new version recognises 100 of its 100" in each for each in result.changes)


def test_a_new_class_that_is_never_given_does_not_pass():
    assert statuses(gate(LABELS, model(BEFORE, OLD), model(BEFORE, ALL)), "class:new") == {"refund": "blocked"}
    assert gate(LABELS, BEFORE, BEFORE, labels={"refund": "refund"}).verdict == "blocked"

    untrained = gate(LABELS, model(BEFORE, OLD), model(BEFORE, OLD))
    assert untrained.verdict == "inconclusive"
    assert "--labels refund=-" in " ".join(untrained.changes)
    assert gate(LABELS, model(BEFORE, OLD), model(BEFORE, OLD), labels={"refund": "-"}).passed


def test_a_class_that_both_know_and_miss_is_a_weakness_of_both():
    assert gate(LABELS, model(BEFORE, ALL), model(BEFORE, ALL)).passed
    result = gate(LABELS, BEFORE, BEFORE)
    assert result.passed
    assert "Neither version ever answers 'refund', though the data has 100 examples of it." in result.changes
    moods = ["neutral"] * 50 + ["negative", "positive"] * 100
    binary = model(changed(moods, positive=range(50)), ["negative", "positive"])
    assert gate(moods, binary, binary).passed


def test_classes_that_the_candidate_no_longer_lists_block_without_examples_until_they_are_retired():
    labels = ["refund"] + OLD * 50
    versions = model(labels, [*ALL, "visa"]), model(changed(labels, bill=[0]), OLD)
    result = gate(labels, *versions)
    assert statuses(result, "class:missing") == {"refund": "blocked", "visa": "blocked"}
    assert "can no longer answer 'refund', 'visa'" in result.changes[0]
    assert "--labels refund=- visa=-" in result.changes[1]
    assert gate(labels, *versions, labels={"refund": "-", "visa": "-"}).passed


def test_a_merge_is_one_line_and_is_suggested_where_it_fits():
    versions = model(LABELS, ALL), model(BEFORE, OLD)
    assert "--labels refund=bill" in " ".join(gate(LABELS, *versions).changes)
    assert gate(LABELS, *versions, labels={"refund": "bill"}).passed
    with pytest.raises(AlteronError, match="'refund': 'bill'"):  # the data was relabelled, and the baseline was not
        gate(BEFORE, *versions)
    assert gate(BEFORE, *versions, labels={"refund": "bill"}).passed


def test_a_renamed_class_gets_its_own_mapping_and_no_other():
    renamed = model(changed(LABELS, repay=range(100)), [*OLD, "repay"])
    with pytest.raises(AlteronError, match=r"\n  candidate_labels=\{'repay': 'refund'\}\n"):
        gate(LABELS, model(LABELS, ALL), renamed)
    assert gate(LABELS, model(LABELS, ALL), renamed, labels={"refund": "repay"}).passed


def test_a_class_that_the_data_does_not_have_yet_gets_no_mapping():
    labels = OLD * 300
    answers = changed(labels, refund=range(9))
    result = gate(labels, model(labels, OLD), model(answers, ALL))
    assert result.passed
    assert "a new class is untested" in repr(result)
    assert gate(labels, model(labels, OLD), model(changed(labels, refund=range(90)), ALL)).verdict == "blocked"

    with pytest.raises(AlteronError, match=r"declare it with labels=\{'refund': 'refund'\}") as error:
        gate(labels, labels, answers)
    assert "fits best" not in str(error.value)
    assert gate(labels, labels, answers, labels={"refund": "refund"}).passed


def test_sparse_data_need_not_hold_every_class_of_a_model_that_lists_none():
    labels = [f"intent {number % 70}" for number in range(120)]
    answers = changed(labels, other=[3], another=[90])
    assert gate(labels, answers, answers).passed
