"""Blocks need evidence, samples stop when they know, and thin evidence is visible."""

from pathlib import Path

import pytest

import simulate_verdicts
import toy
from scripted import Gate, alternating

CAPS, SPACES = "capitalization", "space-injection"
FULL = "--profile release-full"
PAPER = "require_evidence: false"


def test_a_drop_that_noise_explains_is_undecided_and_blocks_only_under_the_papers_rule(run):
    gate = Gate(run, alternating(100), upper=range(10))
    gate(0, upper=range(10, 26))
    assert gate.relation(CAPS, "newly_failing", "newly_passing", "behavioral_regression_flag") == ("16", "10", "True")
    assert gate.relation(CAPS, "status", "release_blocked", "stopped") == ("undecided", "False", "end-of-data")
    assert "Undecided: " in gate.summary["reason"]
    assert CAPS in gate.summary["reason"]
    assert gate(1, config=PAPER, upper=range(10, 26)).relation(CAPS, "status") == ("blocked",)


def test_the_p_value_is_corrected_across_the_blocking_relations_only(run):
    gate = Gate(run, alternating(60))
    gate(0, upper=range(5))
    assert float(gate.relation()["p_value"]) == 2 / 32
    gate(1, config="relations: {space-injection: {severity: soft-warning}}", upper=range(5))
    assert float(gate.relation()["p_value"]) == 1 / 32
    low, delta, high, detectable = map(
        float, gate.relation(CAPS, "delta_low", "matched_pass_rate_delta", "delta_high", "detectable_drop")
    )
    assert low < delta < high < 0
    assert 0.05 < detectable < 0.2


def test_the_papers_rule_has_no_looks_no_guards_and_no_minimum(run):
    gate = Gate(run, alternating(400))
    gate(0, config=PAPER, wrong=gate.order[10:])
    assert gate.relation(CAPS, "n_total", "n_matched", "status", "stopped") == ("100", "10", "passed", "fixed-sample")
    assert gate.summary["guards"] == []
    assert len(toy.read_csv("out/snapshots/candidate/sources.csv")) == 100


def test_each_relation_stops_at_the_look_that_settles_it(run):
    gate = Gate(run, alternating(1500))
    first = gate.order

    gate(0)
    assert gate.relation(CAPS, "n_matched", "status", "stopped") == ("100", "passed", "settled")
    assert len(toy.read_csv("out/snapshots/candidate/capitalization.csv")) == 100
    assert len(toy.read_csv("out/snapshots/candidate/sources.csv")) == 500

    gate(1, upper=first[::2], spaces=first[:3])
    assert gate.relation(CAPS, "n_matched", "status", "stopped") == ("100", "blocked", "settled")
    assert gate.relation(SPACES, "n_matched", "status", "stopped") == ("200", "passed", "settled")

    gate(1, upper=first[::16], spaces=first[::22])
    assert gate.relation(CAPS, "n_matched", "status", "stopped") == ("800", "blocked", "cap")
    assert gate.relation(SPACES, "n_matched", "status", "stopped") == ("800", "undecided", "cap")
    assert "blocked (cap)" in gate.result.out


def test_looks_count_matched_sources(run):
    gate = Gate(run, alternating(400))
    gate.store("base", "v1", wrong=gate.order[::5])
    assert gate(0, wrong=gate.order[::5]).relation(CAPS, "n_total", "n_matched") == ("125", "100")


def test_a_relation_that_only_warns_stops_when_the_blocking_ones_have(run):
    gate = Gate(run, alternating(1000))
    gate(0, config="relations: {capitalization: {severity: soft-warning}}", upper=gate.order[::25])
    assert gate.relation(CAPS, "n_matched", "status", "stopped") == ("100", "undecided", "with-blocking")


def test_any_profile_can_stop_early_and_release_full_runs_everything(run):
    gate = Gate(run, alternating(1200))
    assert gate(0, FULL).relation(CAPS, "n_matched", "stopped") == ("1200", "fixed-sample")
    assert gate.row("guards", "accuracy")["n"] == "1200"
    assert gate(0, FULL, "profiles: {release-full: {looks: [150, 600]}}").relation(CAPS, "n_matched") == ("150",)


DIFF = (
    "alteron diff --no-search --corpus-dir corpus --baseline-snapshot-dir base --output-dir again "
    "--candidate-snapshot-dir"
)


def test_a_whole_snapshot_gives_the_same_reports_as_the_sample(run):
    gate = Gate(run, alternating(1500), wrong=range(0, 1500, 7))
    gate(None, wrong=range(3, 1500, 7), upper=range(0, 1500, 11), spaces=range(0, 1500, 60))
    run(
        "alteron snapshot create --no-search --model-dir new --model-version v2 --corpus-dir corpus --output-dir whole",
        0,
    )
    run(f"{DIFF} whole", 0)
    assert toy.contents("again").items() <= toy.contents("out").items()


def test_diff_refuses_a_sample_that_is_too_short_for_its_policy(run):
    gate = Gate(run, alternating(1500))
    gate(0)
    run(f"{DIFF} out/snapshots/candidate --regression-threshold 0.01").failed_with(
        "candidate's snapshot is too short for the profile pr-fast", "more than the 100 sources"
    )
    gate(0, config=PAPER)
    Path("alteron.yaml").unlink()
    run(f"{DIFF} out/snapshots/candidate").failed_with("the guards need the first 500 sources")


def test_a_stored_baseline_that_is_too_short_is_named(run):
    gate = Gate(run, alternating(1500))
    gate(0)
    Path("out/snapshots/candidate").rename("short")
    gate(2, f"{FULL} --baseline-snapshot-dir short").result.failed_with("baseline's snapshot is too short")


@pytest.mark.parametrize(
    ("sources", "code", "status"), [(29, 2, "insufficient"), (30, 0, "undecided"), (60, 0, "passed")]
)
def test_thin_evidence_is_never_shown_as_passed(run, sources, code, status):
    gate = Gate(run, alternating(sources))(code)
    assert gate.relation(CAPS, "status") == (status,)


def test_a_block_comes_before_having_no_relation_to_judge(run):
    gate = Gate(run, alternating(100))(1, wrong=range(90))
    assert gate.relation(CAPS, "status") == ("insufficient",)
    assert "Too little evidence: space-injection, capitalization." in gate.summary["reason"]


def test_the_search_for_matched_sources_ends_only_where_lost_accuracy_has_blocked(run):
    gate = Gate(run, alternating(600))
    most = [number for at, number in enumerate(gate.order) if at % 10]
    assert gate(1, wrong=most).relation(CAPS, "n_total", "status", "stopped") == ("100", "insufficient", "cap")
    assert len(toy.read_csv("out/snapshots/candidate/capitalization.csv")) == 100
    assert gate(1, wrong=gate.order[::2]).relation(CAPS, "n_matched") == ("100",)

    lenient = "guards: {accuracy: {severity: soft-warning}, class_recall: {severity: soft-warning}}"
    gate(1, config=lenient, wrong=most, upper=range(600))
    assert gate.relation(CAPS, "n_matched", "status") == ("60", "blocked")


def test_a_pass_on_a_relation_that_both_versions_fail_says_so(run):
    gate = Gate(run, alternating(100), upper=range(50), spaces=range(20))
    note = "Both versions often fail capitalization (pass rates 0.50 and 0.50). This gate judges only the change."
    assert note in gate(0, upper=range(50), spaces=range(20)).result.out
    assert "often fail" not in gate(0).result.out


def test_a_blocking_relation_without_pairs_says_why(check):
    toy.write_csv("reviews.csv", [(text, int(label == "positive")) for text, label in toy.REVIEWS])
    for folder in "old", "new":
        toy.write_model(folder, settings="labels: {negative: 0, positive: 1}")
    out = check("--mr-ids paper", 0, task="sentiment").out
    assert "negation has pairs for 0 of 200 sources. Its commonest reason to skip: " in out
    assert "polarity" in out


@pytest.mark.parametrize(("effect", "blocked"), [({}, 0), ({"relation_drop": 0.15}, 1), ({"accuracy_drop": 0.08}, 1)])
def test_the_simulation_runs_the_decision_code(effect, blocked):
    assert simulate_verdicts.simulate(simulate_verdicts.Cell(3, 0.02, **effect), runs=3).blocked == blocked


def test_a_sample_does_not_stop_on_a_drop_that_the_exact_test_would_not_confirm(run):
    gate = Gate(run, alternating(200))
    gate(
        1, "--regression-threshold 0", "relations: {space-injection: {severity: soft-warning}}", upper=gate.order[::25]
    )
    assert gate.relation(CAPS, "n_matched") == ("200",)
