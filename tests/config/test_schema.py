"""The JSON Schema of alteron.yaml."""

import json
import re

import pytest
import yaml
from jsonschema import Draft202012Validator

import toy
from alteron.config.policy import Config

FILE = toy.ROOT / "src/alteron/config/alteron.schema.json"
SCHEMA = json.loads(FILE.read_text("utf-8"))
DOCUMENTED = re.findall(
    r"```yaml\n(.*?)```",
    (toy.ROOT / "docs/configuration.md").read_text("utf-8").partition("\n## params.yaml")[0],
    re.DOTALL,
)


def problems(text):
    data = json.loads(json.dumps(yaml.safe_load(text), default=str))  # to an editor, a date is a string
    validator = Draft202012Validator(SCHEMA, format_checker=Draft202012Validator.FORMAT_CHECKER)
    return [problem.message for problem in validator.iter_errors(data)]


def test_the_committed_schema_is_current(run):
    assert run("alteron schema", 0).out == FILE.read_text("utf-8"), f"Run: alteron schema > {FILE}"
    Draft202012Validator.check_schema(SCHEMA)


def test_every_key_has_a_description():
    sections = [SCHEMA, *SCHEMA["$defs"].values()]
    assert [
        key for section in sections for key, value in section["properties"].items() if "description" not in value
    ] == []


def test_the_documented_examples_are_accepted():
    assert len(DOCUMENTED) >= 2
    own = [
        (toy.ROOT / name).read_text("utf-8") for name in ("alteron.yaml", "src/alteron/pipeline/templates/policy.yaml")
    ]
    assert [problem for text in DOCUMENTED + own for problem in problems(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "guards:",
        "guards:\n  accuracy:",
        "profiles:\n  nightly:\nslices:\n  domain:\nrelations:\n  negation:",
        "slices: {2: {threshold: null}}",
        "intended_changes: [{label: 0, max_drop: 1, reason: Rebuilt., until: 2027-03-31}]",
        "intended_changes: [{relation: negation, max_drop: 0.1, reason: Rebuilt., candidate: 3}]",
    ],
)
def test_it_accepts_what_alteron_accepts(text):
    Config.model_validate(yaml.safe_load(text))
    assert problems(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "regresion_threshold: 0.05",
        "guards: {acuracy: {}}",
        "profiles: {pr-fast: {look: [100]}}",
        "relations: {negation: {severty: hard-fail}}",
        "relations: {negation: {severity: hard}}",
        "regression_threshold: 5",
        "regression_threshold: yes",
        "looks: [100]",
        "intended_changes: [{label: a, max_drop: 0.1, reason: Rebuilt., until: March}]",
        "intended_changes: [{label: a, max_drop: 0.1, until: 2027-03-31}]",
    ],
)
def test_it_rejects_what_alteron_rejects(text):
    with pytest.raises(ValueError, match="validation error"):
        Config.model_validate(yaml.safe_load(text))
    assert problems(text)
