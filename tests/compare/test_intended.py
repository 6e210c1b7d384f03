"""Intended changes, and drift from a pinned reference."""

from datetime import date, timedelta

import pytest

import toy
from scripted import Gate, alternating

TODAY = date.today()
FULL = "--profile release-full"


def declare(subject="relation: capitalization", scope="candidate: v2", bound=0.3):
    return f"intended_changes:\n  - {{{subject}, max_drop: {bound}, reason: We chose this., {scope}}}\n"


@pytest.fixture
def gate(run):
    return Gate(run, alternating(400))


@pytest.mark.parametrize("scope", ["candidate: v2", f"until: {TODAY + timedelta(1)}"])
@pytest.mark.parametrize("rule", ["", "require_evidence: false"])
def test_an_intended_change_is_shown_and_does_not_block(gate, scope, rule):
    gate(0, FULL, declare(scope=scope) + rule, upper=range(120))
    assert gate.relation(
        "capitalization", "behavioral_regression_flag", "release_blocked", "status", "intended_reason"
    ) == ("True", "False", "intended", "We chose this.")
    assert "Intended: capitalization." in gate.summary["reason"]
    assert "Reason: We chose this." in gate.result.out


def test_beyond_its_bound_or_on_another_relation_it_blocks(gate):
    gate(1, FULL, declare(), upper=range(121))
    assert "beyond the intended 0.3" in gate.summary["reason"]
    gate(1, FULL, spaces=range(100))


@pytest.mark.parametrize(
    ("scope", "note"),
    [("candidate: v1", "is for v1, and does not apply to v2"), (f"until: {TODAY - timedelta(1)}", "expired on")],
)
def test_out_of_force_it_blocks(gate, scope, note):
    assert note in gate(1, config=declare(scope=scope), upper=range(100)).result.out


def test_a_change_that_did_not_happen_is_simply_passed(gate):
    assert gate(0, config=declare()).relation("capitalization", "status") == ("passed",)


def test_gate_refuses_a_report_whose_intended_change_has_since_expired(run, gate):
    gate(0, config=declare(scope="until: 2999-01-01"), upper=range(80))
    toy.edit("out/ci_summary.json", '"valid_until": "2999', '"valid_until": "1999')
    run("alteron gate --report-dir out").failed_with("intended change that ended on 1999-01-01")


def test_an_intended_class_has_its_own_bound_and_accuracy_still_watches_the_rest(gate):
    in_b = range(1, 400, 2)
    gate(0, config=declare("label: B", bound=0.6), wrong=in_b[:120])
    assert gate.row("guards", "class-recall", "b")["status"] == "intended"
    assert gate.row("guards", "accuracy", "without b")["delta"] == "0.0"
    gate(1, wrong=in_b[:121])
    gate(1, wrong=[*in_b[:120], *range(0, 40, 2)])
    assert "on accuracy [without b] (1.000 to 0.900)" in gate.summary["reason"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (declare(scope="until: null"), "say when it ends"),
        (declare("relation: capitalization, label: a"), "either a `relation` or a class's `label`"),
        (declare("relation: capitalisation"), "Did you mean 'capitalization'?"),
        (declare("label: z"), "unknown label 'z'"),
        (declare(scope="until: next week"), "until: expected a date written as 2027-01-31"),
        (declare(scope="until: 2027-02-30"), "day is out of range"),
        (declare(bound=30), "max_drop: should be less than or equal to 1"),
        (declare().replace("We chose this.", "' '"), "reason"),
    ],
)
def test_a_bad_declaration_exits_2(run, config, message):
    Gate(run, alternating(40))(2, config=config).result.failed_with(message)


def test_five_drops_of_three_points_pass_one_by_one_but_not_against_a_reference(run):
    gate = Gate(run, alternating(1000))
    gate.store("pinned", "v0")
    codes = []
    for step in range(1, 6):
        broken = [number for at, number in enumerate(gate.order) if at % 100 in range(0, 18 * step, 6)]
        gate(0, upper=broken)
        codes.append(gate(None, "--reference-snapshot-dir pinned", upper=broken).result.code)
        gate.store("base", "v1", upper=broken)
    assert codes == [0, 1, 1, 1, 1]
    assert "has drifted from the reference v0 on capitalization (1.000 to 0.850)" in gate.summary["reason"]
    assert gate.row("drift", "capitalization")["status"] == "blocked"


def test_an_intended_class_blocks_beyond_its_bound_even_where_recall_only_warns(gate):
    gate(
        1,
        config=declare("label: b", bound=0.05) + "guards: {class_recall: {severity: soft-warning}}",
        wrong=range(1, 300, 2),
    )
    assert gate(0).row("guards", "class-recall", "b")["status"] == "passed"


def test_a_declaration_does_not_tighten_a_slices_own_threshold(gate):
    slices = "slices: {label: {severity: hard-fail, threshold: 0.3}}"
    gate(0, config=declare(bound=0.08) + slices, upper=range(0, 36, 2))
