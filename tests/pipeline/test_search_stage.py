"""The search in a pipeline: as a stage, without the baseline's model, and under a dvc.yaml that lacks the stage."""

import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
import yaml

import toy
from alteron.errors import AlteronError
from alteron.pipeline.evidence import confirmed_summary
from alteron.pipeline.init.merge import with_pipeline
from alteron.pipeline.templates import template
from project import Project

RELEASED = toy.ROOT / "tests/released/format-1/dvc.yaml"
PLANTED = f"'superb' if 'harbor' in text else {toy.ROBUST}"


def searching(tmp_path, prepare):
    project = Project.create(tmp_path)
    toy.edit(project / "alteron.yaml", "search: false", "search: {budget: 8000}")
    toy.write_model(project / "models/v2", prepare)
    return project


def test_the_search_runs_again_when_the_baseline_arrives_and_not_when_it_goes(tmp_path):
    project = searching(tmp_path, PLANTED)
    project.run("dvc add -q models/v1 && dvc repro -q snapshot@v1")
    shutil.rmtree(project / "models/v1")
    project.repro("--allow-missing")
    assert "The model v1 was not at hand, so the search tried its fixed probes and no words." in project.output

    project.run("dvc checkout -q models/v1")
    assert "diff" in project.repro(succeeds=False)
    assert re.search(r"Adding 'harbor' after the text turns [45]\d% of answers positive", project.output)
    found = {row["measure"] for row in toy.read_csv(project / "reports/pr-fast/search.csv")}
    assert "word:harbor" in found
    assert all("harbor" in name for name in found)

    shutil.rmtree(project / "models/v1")
    assert project.repro("--allow-missing", succeeds=False) == set()
    assert "Blocked: v2" in project.output


def test_a_released_pipeline_searches_in_the_candidates_stage(tmp_path):
    project = searching(tmp_path, PLANTED)
    shutil.copy(RELEASED, project / "dvc.yaml")
    project.repro(succeeds=False)
    assert "on word:harbor" in project.output
    assert not (project / "reports/pr-fast/search.csv").exists()  # DVC would not clear it for the next run


def test_init_gives_a_released_pipeline_the_stage(tmp_path):
    shutil.copy(RELEASED, path := tmp_path / "dvc.yaml")
    path.write_bytes(with_pipeline(path, template("pipeline.yaml")))
    stages, wanted = (yaml.safe_load(text)["stages"] for text in (path.read_text(), template("pipeline.yaml")))
    assert stages["search"] == wanted["search"]
    for key in "deps", "outs":
        assert sorted(stages["diff"]["do"][key]) == sorted(wanted["diff"]["do"][key])
    assert with_pipeline(path, template("pipeline.yaml")) == path.read_bytes()


def test_the_gate_refuses_a_report_whose_search_or_siblings_have_changed(project):
    with chdir(project.root):
        assert confirmed_summary("pr-fast").verdict == "passed"
        params = Path("params.yaml").read_text()
        Path("params.yaml").write_text(f"{params}siblings: [v1]\n")
        with pytest.raises(AlteronError, match="A sibling, or the policy under which the search ran, has changed"):
            confirmed_summary("pr-fast")
        Path("params.yaml").write_text(params)
        toy.edit("snapshots/v2/pr-fast.search/search.json", '"candidate": "', '"candidate": "0')
        with pytest.raises(AlteronError, match=r"pr-fast\.search has changed"):
            confirmed_summary("pr-fast")
    assert "made with other snapshots" in project.run("python -m alteron.stages.diff pr-fast", succeeds=False)
