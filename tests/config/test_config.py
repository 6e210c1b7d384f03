from pathlib import Path

import pytest

import toy
from alteron import AlteronError
from alteron.config.params import read_params


def summary():
    return toy.read_json("out/ci_summary.json")


@pytest.mark.parametrize(
    ("config", "flags", "threshold"),
    [
        ("", "", 0.05),
        ("regression_threshold: 0.1", "", 0.1),
        ("regression_threshold: 0.1\nprofiles: {pr-fast: {regression_threshold: 0.2}}", "", 0.2),
        ("regression_threshold: 0.1\nprofiles: {pr-fast: {regression_threshold: 0.2}}", "--profile release-full", 0.1),
        ("regression_threshold: 0.1\nprofiles: {pr-fast: {regression_threshold: 0.2}}", "--regression-threshold 0", 0),
        ("\ufeffregression_threshold: 0.1\r\nprofiles:\r\n  nightly:\r\n", "--profile nightly", 0.1),
    ],
)
def test_the_flag_beats_the_profile_which_beats_the_global_setting(ci, config, flags, threshold):
    Path("alteron.yaml").write_bytes(config.encode())
    ci(flags)
    assert summary()["regression_threshold"] == threshold


def test_the_threshold_decides(ci):
    toy.write_model("new", toy.CASE_SENSITIVE)
    ci("", 1)
    ci("--regression-threshold 0.9", 0)


def test_a_profile_changes_one_setting_of_a_relation_and_keeps_the_others(ci):
    toy.write_model("new", predict="[answer(t) | {'score': 0.7 if t.isupper() else 0.9} for t in texts]")
    ci("", 0)
    Path("policy.yaml").write_text(
        "relations: {capitalization: {tolerance: 0.1}}\n"
        "profiles: {lenient: {relations: {capitalization: {severity: soft-warning}}}}\n"
    )
    ci("--config policy.yaml", 1)
    assert "Warning: capitalization." in ci("--config policy.yaml --profile lenient", 0).out


def test_a_profile_can_run_some_of_the_relations(ci):
    Path("alteron.yaml").write_text("profiles: {spaces: {mr_ids: [space-injection]}, other: {mr_ids: [negation]}}")
    ci("--profile spaces", 0)
    assert [row["measure"] for row in summary()["relations"]] == ["space-injection"]
    ci("--profile other").failed_with("asks for negation, but corpus holds space-injection")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("regression_treshold: 0.1", "unknown key 'regression_treshold'. Did you mean 'regression_threshold'?"),
        ("profiles: {nightly: {mr_id: [paper]}}", "profiles.nightly: unknown key 'mr_id'. Did you mean 'mr_ids'?"),
        ("relations: {negaton: {severity: hard-fail}}", "unknown relation 'negaton'. Did you mean 'negation'?"),
        ("profiles: {nightly: {mr_ids: [papers]}}", "profiles.nightly.mr_ids: unknown relation 'papers'. Did you mean"),
        ("relations: {negation: {severity: hard}}", "should be 'hard-fail', 'soft-warning' or 'fairness-alert'"),
        ("regression_threshold: 5", "regression_threshold: should be less than 1, not 5"),
        ("regression_threshold: .nan", "regression_threshold: should be"),
        ("regression_threshold: no", "expected a number"),
        ("regression_threshold: 0,05", "not '0,05'"),
        ("regression_threshold: 0.1\nregression_threshold: 0.2", "the key 'regression_threshold' is repeated"),
        ("profiles: {quick: {looks: [200, 100]}}", "give rising numbers from 30 up"),
        ("guards: {acuracy: {}}", "Did you mean 'accuracy'?"),
        ("profiles: {baseline: {}}", "names the baseline's snapshot"),
        ("profiles: {../up: {}}", "names a folder"),
        ("profiles:\n\tpr-fast: {}", "not valid YAML"),
        ("- a list", "expected lines of `key: value`"),
    ],
)
def test_a_bad_config_exits_2_with_the_cause(check, config, message):
    Path("alteron.yaml").write_text(config)
    check().failed_with("alteron.yaml", message)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--profile pr-fats", "unknown profile 'pr-fats'. Did you mean 'pr-fast'?"),
        ("--regression-threshold -0.05", "should be greater than or equal to 0"),
        ("--regression-threshold nan", "regression_threshold"),
        ("--config missing.yaml", "missing.yaml: cannot be read"),
    ],
)
def test_a_bad_flag_exits_2_with_the_cause(check, flags, message):
    check(flags).failed_with(message)


def test_params_leave_other_stages_keys_alone_but_notice_a_typo(tmp_path):
    path = tmp_path / "params.yaml"
    path.write_text(
        "baseline: v1\ncandidate: v2\nreference: v1\ncorpus: {task: topic, label_column: 2}\ntrain: {epochs: 3}\n"
    )
    assert read_params(path).corpus.label_column == "2"
    toy.edit(path, "candidate", "canddiate")
    with pytest.raises(AlteronError, match=r"unknown key 'canddiate'\. Did you mean 'candidate'"):
        read_params(path)
