"""What a release promises: programs written against it keep working, and what it stored still opens.

Add to tests/released, and never change what is there.
"""

import inspect
import json
import runpy
import shutil
import sys
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import pytest
import typer
import yaml

import alteron
import alteron.corpus
import toy
from alteron import cli
from alteron.cli.options import ManyValues
from alteron.config.params import Params
from alteron.config.policy import BUILT_IN_PROFILES, Config
from alteron.config.schema import Section
from alteron.models.spec import ModelOptions
from alteron.pr.reports.summary import PrSummary
from alteron.relations.entry import RelationEntry

RELEASED = Path(__file__).with_name("released")
SURFACE = yaml.safe_load((RELEASED / "surface.yaml").read_bytes())
PROJECTS = sorted(RELEASED.glob("format-*"))


def leaves(name, command):
    if not hasattr(command, "commands"):
        return {name: command}
    return {
        key: leaf for word, each in command.commands.items() for key, leaf in leaves(f"{name} {word}", each).items()
    }


COMMANDS = leaves("alteron", typer.main.get_command(cli.app)) | {"alteron-ci": typer.main.get_command(cli.ci_app)}


def test_every_command_is_pinned():
    assert COMMANDS.keys() == SURFACE["commands"].keys()


@pytest.mark.parametrize("name", SURFACE["commands"])
def test_a_command_keeps_its_flags_and_requires_no_more(name):
    pinned, parameters = SURFACE["commands"][name], COMMANDS[name].params
    required, optional = (pinned.get(key, "").split() for key in ("required", "optional"))
    assert {each.opts[0] for each in parameters} == {*required, *optional}
    assert {each.opts[0] for each in parameters if each.required} <= {*required}
    assert [each.name for each in parameters if not each.opts[0].startswith("-")] == [
        word for word in (*required, *optional) if not word.startswith("-")
    ]


@pytest.mark.parametrize("name", SURFACE["commands"])
def test_a_flag_keeps_its_choices_and_its_many_values(name):
    command = COMMANDS[name]
    for each in command.params:
        for choice in SURFACE["choices"].get(each.opts[0], ()):
            assert each.process_value(typer.Context(command), choice) == choice
        if each.opts[0] in SURFACE["many-values"].split():
            assert each.multiple
            assert isinstance(command, ManyValues)


def test_the_version_is_printed(run):
    assert run("alteron --version", 0).out == f"alteron {version('alteron')}\n"


def keys(annotation, prefix=""):
    """Yield the dotted keys of a YAML section and of the sections in it, each with whether it is required."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        for name, field in annotation.model_fields.items():
            yield prefix + name, field.is_required()
            yield from keys(field.annotation, f"{prefix}{name}.")
    for argument in get_args(annotation):
        yield from keys(argument, prefix)


SECTIONS = {"alteron.yaml": Config, "params.yaml": Params, "model.yaml": ModelOptions, "registry.yaml": RelationEntry}


@pytest.mark.parametrize("file", SECTIONS)
def test_a_yaml_file_keeps_its_keys_and_requires_no_more(file):
    required, optional = (SURFACE["keys"][file].get(kind, "").split() for kind in ("required", "optional"))
    found = dict(keys(SECTIONS[file]))
    assert found.keys() == {*required, *optional}
    assert {key for key, is_required in found.items() if is_required} <= {*required}


def test_the_built_in_profiles_and_the_variables_stay():
    assert list(BUILT_IN_PROFILES) == SURFACE["profiles"].split()
    code = "".join(path.read_text("utf-8") for path in (toy.ROOT / "src").rglob("*.py"))
    assert [name for name in SURFACE["variables"].split() if f'"{name}"' not in code] == []


def test_the_python_api_keeps_its_names():
    pinned = SURFACE["python"]
    assert alteron.__all__ == pinned["alteron"].split()
    assert alteron.corpus.__all__ == pinned["alteron.corpus"].split()
    assert all(hasattr(alteron.corpus, name) for name in alteron.corpus.__all__)
    parameters = inspect.signature(alteron.check).parameters.values()
    assert [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD] == pinned["check"].split()
    assert {each.name for each in parameters if each.default is not each.empty} == {*pinned["keywords"].split()}
    members = {*dir(alteron.Result), *(field.name for field in fields(alteron.Result))}
    assert {name for name in members if not name.startswith("_")} == {*pinned["Result"].split()}
    for name, order in pinned["fields"].items():
        assert [field.name for field in fields(getattr(alteron.corpus, name))] == order.split()
    for name, members in pinned["properties"].items():
        assert {*members.split()} <= {*dir(getattr(alteron.corpus, name))}


def test_no_relation_or_set_vanishes(run):
    listed = json.loads(run("alteron relations list --json", 0).out)
    assert {row["mr_id"] for row in listed} == {*SURFACE["relations"].split()}
    assert {name for row in listed for name in row["sets"]} == {*SURFACE["sets"].split()}


@pytest.fixture(params=PROJECTS, ids=lambda path: path.name)
def stored(request, run):
    """The working directory is a project that has accepted v2, and whose candidate v3 is blocked."""
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return request.param


def assert_reports_hold(stored, folder):
    """Later releases may add columns, keys and findings, and hold a class to another default threshold."""
    for name in "regression_report.csv", "guards.csv", "slices.csv", "changes.csv", "deltas.csv":
        before, now = toy.read_csv(stored / "reports/pr-fast" / name), toy.read_csv(Path(folder, name))
        measures = {row.get("measure") for row in before}
        now = [{key: row[key] for key in before[0]} for row in now if row.get("measure") in measures]
        for row in *before, *now:
            if row.get("measure") == "class-recall":
                row.update(threshold="", status="", delta_high="", detectable_drop="")
        assert now == before
    before, now = (toy.read_json(Path(each, "ci_summary.json")) for each in (stored / "reports/pr-fast", folder))
    assert before.keys() <= now.keys()
    assert now["exit_code"] == before["exit_code"] == 1
    before, now = (toy.read_json(Path(each, "metrics.json")) for each in (stored / "reports/pr-fast", folder))
    found = sum(row["status"] == "blocked" for row in toy.read_json(Path(folder, "ci_summary.json"))["search"])
    assert before.items() <= (now | {"blocking_regressions": now["blocking_regressions"] - found}).items()


def test_a_stored_report_and_ledger_open(run, stored):
    assert "Blocked: v3 regressed against v2 on" in run("alteron gate --report-dir reports/pr-fast", 1).out
    assert ["Version", "v1", "v2"] in [line.split() for line in run("alteron history", 0).out.splitlines()]
    assert "capital letters" in run("alteron explain", 0).out


def test_a_code_changes_summary_keeps_its_name_and_keys(stored):
    before, now = toy.read_json("pr/pr_summary.json"), PrSummary.read(Path("pr")).model_dump(mode="json")
    assert before.keys() - {"format_version"} <= now.keys()
    assert before["findings"][0].items() <= now["findings"][0].items()


def test_keys_that_a_later_release_adds_do_not_keep_this_one_from_reading(run, stored):
    toy.edit("reports/pr-fast/ci_summary.json", '"measure":', '"later": 1, "measure":')
    for name in "reports/pr-fast/ci_summary.json", "snapshots/v3/pr-fast/snapshot_manifest.json", "ledger.jsonl":
        toy.edit(name, '"format_version"', '"later": 1, "format_version"')
    run("alteron gate --report-dir reports/pr-fast", 1)
    run("alteron history", 0)
    run("alteron explain", 0)


def test_stored_snapshots_give_the_same_reports(run, stored):
    given = "--corpus-dir data/corpus --baseline-snapshot-dir snapshots/v2/baseline"
    run(f"alteron diff {given} --candidate-snapshot-dir snapshots/v3/pr-fast --output-dir again", 0)
    assert_reports_hold(stored, "again")
    run(f"alteron-ci {given} --candidate-model-dir models/v3 --candidate-version v3 --output-dir afresh", 1)
    assert_reports_hold(stored, "afresh")


def test_a_stored_pipeline_runs_from_its_sources_and_writes_what_it_declares(stored, monkeypatch):
    """The diff stage also holds the accepted model's fingerprint against the ledger's."""
    for folder in "data/corpus", "snapshots", "reports":
        shutil.rmtree(folder)
    text = Path("dvc.yaml").read_text()
    for name, value in {"item": "v2", "key": "pr-fast", "candidate": "v3"}.items():
        text = text.replace(f"${{{name}}}", value)
    *stages, gate = (stage.get("do", stage) for stage in yaml.safe_load(text)["stages"].values())

    def execute(stage):
        monkeypatch.setattr(sys, "argv", stage["cmd"].split()[2:])
        runpy.run_module(sys.argv[0], run_name="__main__")

    for stage in stages:
        execute(stage)
        for out in *stage["outs"], *stage.get("metrics", ()), *stage.get("plots", ()):
            assert Path(out if isinstance(out, str) else next(iter(out))).exists()
    with pytest.raises(SystemExit, match="1"):
        execute(gate)
    assert_reports_hold(stored, "reports/pr-fast")
