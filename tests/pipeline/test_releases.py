"""Releases as a team makes them: a training stage, `dvc repro`, and `alteron accept`."""

import json
import shlex
from pathlib import Path

import pytest
import yaml

import toy
from project import Project

TRAIN = """stages:
  train:
    cmd: mkdir -p models && cp -r recipe FOLDER
    deps: [recipe]
    outs: ["FOLDER"]
"""


@pytest.fixture
def team(run, inputs, tmp_path):
    project = Project(tmp_path, tmp_path.parent / f"{tmp_path.name}-library")

    def start(folder, candidate, flags=""):
        toy.write_model("models/v1")
        toy.write_model("recipe", settings='revision: "2"\n')
        Path("dvc.yaml").write_text(TRAIN.replace("FOLDER", folder))
        Path("alteron.yaml").write_text("search: false\n")
        models = f"--baseline models/v1 --candidate models/{candidate} --ci none"
        run(f"alteron init reviews.csv --task sentiment --mr-ids {toy.QUICK} {models} {flags}", 0)
        return project

    return start


def versions():
    params = yaml.safe_load(Path("params.yaml").read_text())
    return params["baseline"], params["candidate"]


@pytest.mark.parametrize(
    ("folder", "first", "then"), [("models/next", "next", "next"), ("models/${candidate}", "v2", "v3")]
)
def test_a_release_is_two_commands_and_no_training_touches_the_accepted_model(team, folder, first, then):
    project = team(folder, first)
    project.run("dvc repro && alteron accept")
    assert versions() == ("v2", then)
    accepted = toy.contents("models/v2")
    project.commit()
    assert "WARNING" not in project.run("dvc checkout && dvc metrics diff")

    toy.write_model("recipe", prepare="text.lower().replace(' ', '').replace('superb', '')")
    assert "Blocked: do not ship" in project.run("dvc repro", succeeds=False)
    assert toy.contents("models/v2") == accepted
    change = json.loads(project.run("dvc metrics diff --json"))["reports/pr-fast/metrics.json"]
    assert change["accuracy"]["diff"] == pytest.approx(change["accuracy_delta"]["new"]) == -0.1
    project.run("git add -A")
    assert [name for name in project.run("git ls-files models").split() if "loader" in name] == ["models/v1/loader.py"]


def test_a_blocked_experiment_is_kept_and_cannot_be_accepted(team):
    project = team("models/next", "next")
    project.commit()
    toy.write_model("recipe", prepare=toy.CASE_SENSITIVE)
    assert "Blocked: do not ship" in project.run("dvc exp run --name cased")
    shown = json.loads(project.run("dvc metrics diff HEAD cased --json --all 2>/dev/null"))
    assert shown["reports/pr-fast/metrics.json"]["exit_code"]["new"] == 1
    assert "Nothing was accepted" in project.run("alteron accept", succeeds=False)
    assert not Path("models/v2").exists()


def test_a_copy_that_would_go_on_reading_the_training_folder_is_not_accepted(team):
    project = team("models/next", "next")
    Path("recipe/words.txt").write_text("superb")
    toy.edit("recipe/loader.py", "def load():", "def load():\n    open('models/next/words.txt').read()")
    assert "still reads files there" in project.run("alteron accept --as first", succeeds=False)
    assert not Path("models/first").exists()
    assert versions() == ("v1", "next")


def test_traffic_goes_to_dvc_however_small_and_its_labels_come_back_as_a_source(team):
    toy.write_csv("logs [1].csv", [(f"{text} Thanks.",) for text, _ in toy.REVIEWS], ("text",))
    project = team("models/next", "next", f"--unlabelled {shlex.quote('logs [1].csv')}")
    toy.write_model("recipe", prepare="text.lower().replace(' ', '').replace('superb.thanks', '')")
    assert "The versions disagree on 20 of 200 unlabelled texts" in project.run("dvc repro")
    project.run("git add -A")
    tracked = project.run("git ls-files data reports")
    assert "logs [1].csv.dvc\n" in tracked
    assert "logs [1].csv\n" not in tracked
    assert "to_label" not in tracked

    rows = toy.read_csv("reports/pr-fast/to_label.csv")
    toy.write_csv("data/sources/to_label.csv", [(row | {"label": "positive"}).values() for row in rows], rows[0])
    assert "On the traffic, accuracy is 10.0 points lower" in project.run("dvc repro", succeeds=False)
