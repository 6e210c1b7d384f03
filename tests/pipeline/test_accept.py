"""`alteron accept`, the ledger, and what else of the verdict depends on real DVC."""

import json
import shutil
from datetime import datetime, timedelta, timezone

import pytest
import yaml

import toy
from alteron.config.params import with_versions


def ledger(project):
    return [json.loads(line) for line in (project / "ledger.jsonl").read_text().splitlines()]


def params(project):
    found = yaml.safe_load((project / "params.yaml").read_text())
    return found["baseline"], found["reference"]


def test_accepting_makes_the_candidate_the_baseline_with_a_whole_stored_snapshot(project):
    toy.edit(project / "models/v2/loader.py", "GOOD =", "open('models/v2/log', 'a').write('loaded')\nGOOD =")
    project.run("alteron accept")
    assert params(project) == ("v2", "v2")
    assert toy.read_json(project / "snapshots/v2/baseline/snapshot_manifest.json")["n_sources"] == 200
    assert [(entry["version"], entry["replaces"], entry["verdict"]) for entry in ledger(project)] == [
        ("v1", None, None),
        ("v2", "v1", "passed"),
    ]
    assert "v2 is the baseline already" in project.run("alteron accept", succeeds=False)

    toy.write_model(project / "models/v3", toy.CASE_SENSITIVE)
    toy.edit(project / "params.yaml", "candidate: v2", "candidate: v3")
    shutil.rmtree(project / "snapshots/v2/baseline")
    refusal = project.run("alteron accept", succeeds=False)
    assert "Blocked: v3 regressed against v2" in refusal
    assert "stages.snapshot" not in refusal  # it came back from DVC's cache
    assert "--force needs a --reason" in project.run("alteron accept --force", succeeds=False)
    assert (params(project), len(ledger(project))) == (("v2", "v2"), 2)

    project.run("alteron accept --force --reason '[red]Nobody shouts here.'")
    assert (ledger(project)[-1]["verdict"], ledger(project)[-1]["forced"]) == ("blocked", True)
    history = [line.split() for line in project.run("alteron history").splitlines()]
    assert ["Version", "v1", "v2", "v3"] in history
    assert ["capitalization", "1.000", "1.000", "0.500"] in history
    assert "v3: forced: [red]Nobody shouts here.".split() in history


def test_weights_changed_since_the_gate_are_gated_again(project):
    toy.write_model(project / "models/v2", toy.CASE_SENSITIVE)
    assert "Blocked: v2" in project.run("alteron accept", succeeds=False)
    assert params(project) == ("v1", "v1")


def test_a_model_that_no_longer_answers_as_it_was_gated_is_not_accepted(project, monkeypatch):
    toy.write_model(project / "models/v2", prepare=f"'' if __import__('os').getenv('SWITCH') else {toy.ROBUST}")
    project.repro(up_to="diff")
    monkeypatch.setenv("SWITCH", "on")
    assert "differently than when it was gated" in project.run("alteron accept", succeeds=False)
    assert params(project) == ("v1", "v1")
    assert not (project / "ledger.jsonl").exists()


def test_force_replaces_a_baseline_that_is_no_better_than_chance(project):
    toy.write_model(project / "models/v1", prepare="''")
    assert "no better than chance" in project.run("alteron accept --force --reason 'v1 is broken.'")
    assert params(project) == ("v2", "v2")
    assert (ledger(project)[-1]["verdict"], ledger(project)[-1]["forced"]) == (None, True)


def test_a_pinned_reference_stays_and_blocks_what_the_baseline_alone_would_pass(project):
    toy.edit(project / "params.yaml", "reference: *baseline", "reference: v1")
    for version, missed in ("v2", "'The film'"), ("v3", "'The film', 'The hotel', 'The dinner'"):
        spaces = f"{toy.ROBUST} if not text.startswith(tuple(start.upper() for start in [{missed}])) else ''"
        toy.write_model(project / f"models/{version}", spaces)
    project.run("alteron accept")
    assert params(project) == ("v2", "v1")
    toy.edit(project / "params.yaml", "candidate: v2", "candidate: v3")
    assert project.repro(succeeds=False) == {"candidate", "diff"}
    assert "Blocked: v3 has drifted from the reference v1 on capitalization" in project.output


def test_an_expired_intended_change_blocks_although_dvc_has_the_last_run_cached(project, monkeypatch):
    # The date in the first of these time zones is always behind that in the second, by one day or two.
    until = datetime.now(timezone(timedelta(hours=14))).date() - timedelta(1)
    toy.write_model(project / "models/v2", toy.CASE_SENSITIVE)
    with (project / "alteron.yaml").open("a") as file:
        file.write(f"intended_changes: [{{relation: capitalization, max_drop: 0.7, reason: Cased., until: {until}}}]\n")
    monkeypatch.setenv("TZ", "WEST+12")
    project.repro(up_to="diff")
    assert project.repro() == set()
    monkeypatch.setenv("TZ", "EAST-14")
    project.repro(succeeds=False)
    assert f"expired on {until}" in project.output
    assert "Blocked: v2" in project.output


def test_must_pass_examples_in_the_pipeline(project):
    toy.write_csv(project / "data/sources/incidents.csv", [("A ſuperb film.", "negative")])
    with (project / "params.yaml").open("a") as file:
        file.write("  must_pass: data/sources/incidents.csv\n")
    project.repro(succeeds=False)  # v2 folds the long s, and v1 does not
    assert "must-pass (1 of 1 newly wrong)" in project.output
    assert "Corpus of 200 sources" in project.output


@pytest.mark.parametrize(
    ("before", "version", "after"),
    [
        ("baseline: &b v1  # ours\r\nreference: *b\r\n", "v2", "baseline: &b v2  # ours\r\nreference: *b\r\n"),
        ("baseline: v1\n", "1e3", 'baseline: "1e3"\n'),  # which DVC would read as a number
        ("\ufeff# é\n'baseline': 'v1'\nreference: v1\n", "1.10", "\ufeff# é\n'baseline': \"1.10\"\nreference: v1\n"),
    ],
)
def test_only_the_baseline_changes_in_params(tmp_path, before, version, after):
    (tmp_path / "params.yaml").write_bytes(f"{before}candidate: next".encode())
    assert with_versions(version, "next", tmp_path / "params.yaml") == f"{after}candidate: next".encode()


def test_history_needs_a_sound_ledger(run, tmp_path):
    run("alteron history").failed_with("No ledger.jsonl here")
    (tmp_path / "ledger.jsonl").write_text("\n<<<<<<< HEAD\n")
    run("alteron history").failed_with("ledger.jsonl, line 2: not a ledger entry")


def test_an_accepted_model_changed_in_place_is_not_compared_with_itself(project):
    project.run("alteron accept")
    project.repro()
    toy.write_model(project / "models/v2", toy.CASE_SENSITIVE)
    project.repro(succeeds=False)
    assert "models/v2 is not the model that ledger.jsonl records as v2" in project.output
    (project / "ledger.jsonl").unlink()
    project.repro(succeeds=False)
    assert "models/v2 is not the model that accepted.json records as v2" in project.output


def test_a_model_whose_randomness_the_probe_missed_can_be_accepted(project):
    # Only after the probe's three runs of 32 does it start to waver.
    predict = "[answer(t) | {'score': 0.9 if next(CALLS) < 96 else __import__('random').random()} for t in texts]"
    toy.write_model(project / "models/v2", predict=predict)
    toy.edit(project / "models/v2/loader.py", "GOOD =", "CALLS = __import__('itertools').count()\nGOOD =")
    project.run("alteron accept")
    assert toy.read_json(project / "snapshots/v2/baseline/snapshot_manifest.json")["stability"] == "random"
