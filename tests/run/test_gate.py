"""Verdicts and reports, through the commands."""

import subprocess
import sys
from pathlib import Path

import pytest

import toy

DIFF = (
    "alteron diff --no-search --corpus-dir corpus --baseline-snapshot-dir base "
    "--candidate-snapshot-dir snap --output-dir out"
)
CREATE = "alteron snapshot create --no-search --model-dir new --model-version v2 --corpus-dir corpus --output-dir snap"


def test_a_regression_is_blocked_and_reported(ci):
    toy.write_model("new", toy.CASE_SENSITIVE)
    result = ci("--profile release-full", 1)
    assert "Blocked: v2 regressed against v1 on capitalization (1.000 to 0.500)" in result.out
    assert "* capitalization 200 1.000 0.500 -0.500 -.558..-.431 blocked" in " ".join(result.out.split())
    row = {row["mr_id"]: row for row in toy.read_csv("out/regression_report.csv")}["capitalization"]
    assert list(row.items())[:12] == [
        ("mr_id", "capitalization"),
        ("n_total", "200"),
        ("source_accuracy_old", "1.0"),
        ("source_accuracy_new", "1.0"),
        ("source_accuracy_delta", "0.0"),
        ("n_matched", "200"),
        ("pass_rate_old", "1.0"),
        ("pass_rate_new", "0.5"),
        ("matched_pass_rate_delta", "-0.5"),
        ("behavioral_regression_flag", "True"),
        ("pipeline_severity", "hard-fail"),
        ("release_blocked", "True"),
    ]
    assert list(toy.read_json("out/ci_summary.json").items())[:8] == [
        ("profile", "release-full"),
        ("baseline_version", "v1"),
        ("candidate_version", "v2"),
        ("regression_threshold", 0.05),
        ("blocking_regressions", 1),
        ("fairness_alerts", 0),
        (
            "reports_written",
            [
                "regression_report.csv",
                "guards.csv",
                "slices.csv",
                "fairness.csv",
                "drift.csv",
                "search.csv",
                "classes.csv",
                "changes.csv",
                "report.html",
                "report.md",
                "junit.xml",
                "deltas.csv",
                "metrics.json",
                "ci_summary.json",
            ],
        ),
        ("exit_code", 1),
    ]
    assert toy.read_json("out/metrics.json")["pass_rate_delta"]["capitalization"] == -0.5
    summary = toy.read_json("out/ci_summary.json")
    assert {*summary["files"], "ci_summary.json"} == {*summary["reports_written"]}


def test_pr_fast_runs_the_first_100_sources_of_each_relation(ci):
    ci("", 0)
    ran = [row["input_id"] for row in toy.read_csv("out/snapshots/candidate/space-injection.csv")]
    assert ran == [row["input_id"] for row in toy.read_csv("corpus/space-injection.csv")][:100]
    assert {row["n_total"] for row in toy.read_csv("out/regression_report.csv")} == {"100"}


def test_diff_exits_0_on_a_regression_and_gate_acts_on_it(run, ci):
    toy.write_model("new", toy.SPACE_SENSITIVE)
    run(CREATE, 0)
    run(DIFF, 0)
    assert "spaces inside words" in run("alteron gate --report-dir out", 1).out.splitlines()[1]


def test_check_and_the_separate_commands_agree(ci, check):
    toy.write_model("new", toy.SPACE_SENSITIVE)
    ci("", 1)
    report = Path("out/regression_report.csv").read_bytes()
    check("--mr-ids generic", 1)
    assert Path("out/regression_report.csv").read_bytes() == report


@pytest.mark.parametrize("task", ["sentiment", "topic"])
def test_the_default_relations_pass_an_equal_model_and_block_a_case_sensitive_one(run, inputs, task):
    toy.write_csv("reviews.csv", toy.REVIEWS[::3])
    command = f"alteron check reviews.csv --no-search --task {task} --baseline old --candidate new --output-dir out"
    run(command, 0)
    assert {"homophone", "whitespace", "url-added"} < {
        row["mr_id"] for row in toy.read_csv("out/regression_report.csv")
    }
    toy.write_model("new", prepare=toy.CASE_SENSITIVE)
    assert " capitalization (1.000 to " in run(command, 1).out


def test_a_biased_update_raises_a_fairness_alert_and_blocks_on_a_collapse(check):
    things = [f"{thing} number {number}" for thing in toy.THINGS for number in range(1, 5)]
    rows = [(f"A man likes the {thing}.", "He is happy.", "entailment") for thing in things]
    rows += [(f"A man hates the {thing}.", "He is happy.", "contradiction") for thing in things]
    toy.write_csv("nli.csv", rows, ("premise", "hypothesis", "label"))
    fair = "'entailment' if 'likes' in t['premise'].lower() else 'contradiction'"
    toy.write_model("old", predict=f"[{{{fair}: 1}} for t in texts]")
    toy.write_model("new", predict=f"[{{'neutral' if 'woman' in t['premise'] else {fair}: 1}} for t in texts]")
    check("--mr-ids cross-gender-swap capitalization", 1, "nli.csv", "nli")
    Path("alteron.yaml").write_text("relations: {cross-gender-swap: {severity: fairness-alert}}")
    result = check("--mr-ids cross-gender-swap capitalization", 0, "nli.csv", "nli")
    assert "Fairness alert: cross-gender-swap." in result.out
    assert toy.read_json("out/ci_summary.json")["fairness_alerts"] == 1
    assert {row["fairness_flag"] for row in toy.read_csv("out/snapshots/candidate/cross-gender-swap.csv")} == {"True"}
    assert {row["fairness_flag"] for row in toy.read_csv("out/snapshots/baseline/cross-gender-swap.csv")} == {"False"}


def test_new_weights_under_an_old_version_name_are_evaluated_afresh(ci):
    ci("", 0)
    first = toy.read_json("out/ci_summary.json")["candidate_fingerprint"]
    toy.write_model("new", toy.CASE_SENSITIVE)
    ci("", 1)
    assert toy.read_json("out/ci_summary.json")["candidate_fingerprint"] != first


def test_outputs_hold_no_absolute_path_and_repeat_byte_for_byte(check, tmp_path):
    check("", 0, tmp_path / "reviews.csv", baseline=tmp_path / "old", candidate=f"{tmp_path}/new/loader.py:load")
    first = toy.contents("out")
    assert not [name for name, data in first.items() if str(tmp_path).encode() in data]
    check("", 0, candidate="new/loader.py:load")
    assert toy.contents("out") == first


def test_a_library_upgrade_since_the_baseline_is_noted(ci):
    toy.edit("base/snapshot_manifest.json", '"numpy": "', '"numpy": "0.')
    assert "Libraries changed since the baseline's snapshot: numpy 0." in ci("", 0).out


def test_a_version_name_stays_text_in_the_terminal(ci):
    assert r"[red]v2\x1b[2J" in ci("--candidate-version '[red]v2\x1b[2J'", 0).out


@pytest.mark.parametrize("name", ["metrics.json", "regression_report.csv", "ci_summary.json", "slices.csv"])
def test_a_users_own_file_with_a_reports_name_is_kept(ci, name):
    Path("out").mkdir()
    Path("out", name).write_text('{"loss": 0.3}')
    ci().failed_with(f"{name}: would be overwritten")
    assert toy.contents("out") == {name: b'{"loss": 0.3}'}


def test_the_exit_status_survives_a_closed_pipe(ci):
    ci("", 0)
    command = [Path(sys.executable).with_name("alteron"), "gate", "--report-dir", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as gate:
        gate.stdout.close()
    assert gate.returncode == 0


def test_a_terminal_that_cannot_encode_a_name_still_gets_the_verdict(ci):
    ci("--candidate-version vé", 0)
    command = [Path(sys.executable).with_name("alteron"), "gate", "--report-dir", "out"]
    assert rb"Passed: v\xe9" in subprocess.check_output(command, env={"PYTHONIOENCODING": "ascii"})


def test_two_versions_of_the_same_name_are_told_apart(check):
    out = check("", 0, baseline="old/loader.py:load", candidate="new/loader.py:load").out
    assert "earlier loader.py:load (old) against loader.py:load (new)" in out
