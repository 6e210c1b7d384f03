"""What the matched subset hides: accuracy, classes, flips, must-pass examples and slices."""

from pathlib import Path

import pytest

import scripted
import toy
from scripted import Gate, alternating

FULL = "--profile release-full"
THREE = ["a", "b", "c"]


def test_lost_accuracy_blocks_although_every_relation_passes(run):
    gate = Gate(run, alternating(400))
    gate(1, wrong=range(20))
    assert gate.relation("capitalization", "status") == ("passed",)
    assert "on accuracy (1.000 to 0.950)" in gate.summary["reason"]
    assert gate.summary["causes"] == []
    assert toy.read_json("out/metrics.json")["accuracy_delta"] == -0.05
    gate(0, wrong=range(8))  # exactly the threshold
    gate(0, config="guards: {accuracy: {threshold: 0.1}}", wrong=range(20))
    gate(0, config="guards: {accuracy: {severity: soft-warning}}", wrong=range(20))
    assert gate.row("guards", "accuracy")["status"] == "warning"


def test_lost_accuracy_needs_evidence_and_flips_are_counted_without_the_gains(run):
    gate = Gate(run, alternating(400), wrong=range(50))
    gate(0, wrong=range(50, 110))
    assert [gate.row("guards", "accuracy")[key] for key in ("delta", "flagged", "status")] == [
        "-0.025",
        "True",
        "undecided",
    ]
    assert [gate.row("guards", "negative-flips")[key] for key in ("delta", "status")] == ["-0.15", "warning"]
    gate(1, config="guards: {negative_flips: {severity: hard-fail}}", wrong=range(50, 110))
    assert "negative-flips (60 of 400 newly wrong)" in gate.summary["reason"]
    assert gate(0, wrong=range(50)).row("guards", "negative-flips")["delta_high"] == "0.0"


def test_the_guards_sample_grows_while_accuracy_is_unsettled(run):
    gate = Gate(run, alternating(2500))
    gate.store("base", "v1", wrong=gate.order[::20])
    gate(0, wrong=gate.order[1::20])
    assert [gate.row("guards", "accuracy")[key] for key in ("n", "status")] == ["2000", "passed"]


def test_a_rare_class_that_collapses_blocks_though_accuracy_hardly_moves(run):
    gate = Gate(run, [2] * 12 + alternating(2988), THREE)
    gate(1, wrong=range(12))
    assert gate.row("guards", "accuracy")["status"] == "passed"
    assert gate.row("guards", "class-recall", "c")["n"] == "12"  # all of them, not just those among the first 1,000
    assert "on class-recall [c] (1.000 to 0.000)" in gate.summary["reason"]
    gate(1, wrong=range(6))
    gate(0, wrong=range(2))
    gate(0, config="guards: {class_recall: {severity: soft-warning}}", wrong=range(12))


def test_a_constant_model_is_blocked_and_called_that(run):
    gate = Gate(run, alternating(200))(1, answers=["b", "b"])
    assert "The candidate answers 'b' for every source." in gate.result.out


def test_permuted_labels_are_blocked_with_the_mapping_that_restores_them(run):
    gate = Gate(run, [0, 1, 2] * 50, THREE)(1, answers=["b", "c", "a"], wrong=range(3))
    mapping = '{"a": "c", "b": "a", "c": "b"}'
    assert f"read as {mapping}, its accuracy is 0.980" in gate.result.out
    Path("new/model.yaml").write_text(f"loader: loader.py:load\nlabels: {mapping}\n")
    run(
        "alteron check data.csv --no-search --task topic --baseline old --candidate new --mr-ids generic "
        "--output-dir out",
        0,
    )


@pytest.mark.parametrize(
    ("classes", "baseline", "cause"),
    [
        (alternating(200), {"wrong": range(96)}, "104 of 200 sources right. Check the model"),
        ([0] * 190 + [1] * 10, {"answers": ["a", "a"]}, "190 of 200 sources right. The baseline answers 'a' for every"),
        (alternating(200), {"answers": ["b", "a"]}, 'read as {"a": "b", "b": "a"}'),
    ],
)
def test_a_baseline_no_better_than_chance_is_exit_2(run, classes, baseline, cause):
    Gate(run, classes, **baseline)(2).result.failed_with("baseline is no better than chance", cause)


def test_a_baseline_below_the_majority_share_can_still_beat_chance(run):
    Gate(run, [0] * 380 + [1] * 20, wrong=range(40))(0, wrong=range(40))


@pytest.fixture
def incidents(run):
    toy.write_csv("incidents.csv", [("900 0 example", "a"), ("901 1 example", "b"), ("902 1 example", "b")])
    return Gate(run, alternating(200), flags="--must-pass incidents.csv", wrong=[902])


def test_one_new_must_pass_failure_blocks_even_beside_a_fix(incidents):
    incidents(1, wrong=[901])
    assert "must-pass (1 of 3 newly wrong)" in incidents.summary["reason"]
    assert "newly fail: '901 1 example' (a, not b)." in incidents.result.out
    incidents(1, config="require_evidence: false", wrong=[901])


def test_an_old_must_pass_failure_is_shown_and_does_not_block(incidents):
    assert "fail under both versions: '902 1 example'" in incidents(0, wrong=[902]).result.out
    assert incidents.row("guards", "accuracy")["n"] == "200"


def test_a_snapshot_without_its_must_pass_answers_is_refused(incidents):
    path = Path("base/must_pass.csv")
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    toy.rehash("base")
    incidents(2).result.failed_with("must_pass.csv: truncated")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("Hm", "c")], "unknown label 'c'"),
        ([("Hm", "")], "no label"),
        ([(" ", "a")], "has no text"),
        ([("Hm", "a"), ("Hm", "b")], "two labels"),
    ],
)
def test_a_bad_must_pass_row_is_an_error_and_never_dropped(run, rows, message):
    scripted.write_data(alternating(4))
    toy.write_csv("incidents.csv", rows)
    run("alteron corpus generate --topic-source data.csv --must-pass incidents.csv --output-dir c").failed_with(message)


def region(number):
    return "=north" if number < 40 else "south"


def test_slices_inform_and_block_only_where_configured(run):
    Path("alteron.yaml").write_text("slices: {region: {}}")
    gate = Gate(run, alternating(1000), column=region)
    gate(0, FULL, upper=range(20))
    north = gate.row("slices", "capitalization", "region==north")
    assert (north["n"], north["delta"], north["status"]) == ("40", "-0.5", "warning")
    assert gate.row("slices", "capitalization", "region=south")["status"] == "passed"
    assert gate.row("slices", "capitalization", "label=a")["delta"] == "-0.02"
    assert "Slices that fell: capitalization [region==north] -0.500." in gate.result.out

    blocking = "slices: {region: {severity: hard-fail}}"
    gate(1, config=blocking, upper=range(20))  # under pr-fast, which would otherwise stop before it saw enough
    assert "on capitalization [region==north]" in gate.summary["reason"]
    gate(1, config=blocking, wrong=range(15))
    assert "on accuracy [region==north]" in gate.summary["reason"]
    gate(0, config="slices: {region: {severity: hard-fail, threshold: 0.7}}", upper=range(20))


def test_slices_by_length_and_data_set(check):
    toy.write_csv(
        "long.csv",
        [
            (f"All in all and {'so ' * (at % 2)}very truly, {text}", label)
            for at, (text, label) in enumerate(toy.REVIEWS)
        ],
    )
    toy.write_model("new", prepare=f"{toy.ROBUST}[:26]")
    check("--profile release-full", 1, "reviews.csv long.csv")
    rows = {
        row["subset"]: (row["n"], row["status"])
        for row in toy.read_csv("out/slices.csv")
        if row["measure"] == "accuracy"
    }
    assert rows["dataset=reviews"] == rows["length=4-4 words"] == ("200", "passed")
    assert rows["dataset=long"] == ("200", "warning")
    assert rows["length=5-10 words"] == rows["length=11-11 words"] == ("100", "warning")


@pytest.mark.parametrize(
    ("name", "message"), [("regoin", "no values in a column 'regoin'"), ("id", "200 different values")]
)
def test_a_bad_slice_column_is_an_error(run, name, message):
    scripted.write_data(alternating(200))
    Path("alteron.yaml").write_text(f"slices: {{{name}: {{}}}}")
    run("alteron corpus generate --topic-source data.csv --output-dir corpus").failed_with(message)


def test_a_corpus_without_a_configured_slice_is_refused(run):
    gate = Gate(run, alternating(100), column=region)
    gate(2, config="slices: {region: {}}").result.failed_with("made without the slice column region")


MANY = [f"class{at}" for at in range(77)]


def test_many_quiet_classes_hide_neither_a_collapse_nor_lost_accuracy(run):
    gate = Gate(run, list(range(77)) * 10, MANY)
    gate(1, wrong=[*range(0, 770, 77), 1, 2, 3])
    assert "on class-recall [class0] (1.000 to 0.000), class-precision [class1]" in gate.summary["reason"]
    gate(1, wrong=range(16))
    assert float(gate.row("guards", "accuracy")["p_value"]) == pytest.approx(2 / 2**16, rel=1e-5)


def test_a_constant_model_is_blocked_however_rare_the_other_class(run):
    gate = Gate(run, [0] * 397 + [1] * 3)(1, answers=["a", "a"])
    assert "on class-recall [b] (1.000 to 0.000)" in gate.summary["reason"]


def test_a_relabelling_that_wins_a_little_by_luck_is_not_offered(run):
    gate = Gate(run, list(range(10)) * 10, MANY[:10], answers=MANY[:2] * 5, wrong=range(0, 100, 3))
    gate(2).result.failed_with("no better than chance", "Check the model")


def test_a_small_blocking_slice_gets_the_whole_corpus(run):
    Path("alteron.yaml").write_text("slices: {region: {severity: hard-fail}}")
    gate = Gate(run, alternating(2000), column=region)(1, upper=range(40))
    assert gate.row("slices", "capitalization", "region==north")["n"] == "40"
