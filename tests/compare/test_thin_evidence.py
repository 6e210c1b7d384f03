import re

import pytest

import toy
from drawn import changed, gate, model, statuses
from simulate_teams import Cell, simulate

pytestmark = pytest.mark.usefixtures("run")


def wrong_on(labels, positions):
    return [{"a": "b", "b": "a"}[label] if at in positions else label for at, label in enumerate(labels)]


def with_losses(times, lost, gained=0):
    """Of each 40 rows, the baseline gets 35 right."""
    labels = ["a", "b"] * 20 * times
    old = {at for at in range(len(labels)) if at % 40 < 5}
    new = {at for at in range(len(labels)) if gained <= at % 40 < 5 + lost}
    return labels, wrong_on(labels, old), wrong_on(labels, new)


def test_a_large_fall_on_forty_rows_gets_no_verdict_and_the_examples_that_it_asks_for_settle_it():
    result = gate(*with_losses(1, 6, 1), output_dir="out")
    assert (result.verdict, result.exit_code) == ("inconclusive", 2)
    [more] = re.findall(r"fell from 87.5% to 75.0% .* About (\d+) more examples would show", result.changes[0])
    assert 40 < int(more) <= 80
    assert gate(*with_losses(3, 6, 1)).verdict == "blocked"
    assert "<error" in toy.contents("out")["junit.xml"].decode()


def test_forty_rows_pass_where_nothing_fell_but_never_plainly():
    result = gate(*with_losses(1, 1, 1), output_dir="out")
    assert result.passed
    files = toy.contents("out")
    assert files["report.md"].decode().startswith("## Alteron: ⚠️ Passed, with doubts")
    assert b'class="banner warn"' in files["report.html"]
    assert "points worse" in result.changes[0]


@pytest.mark.parametrize(("lost", "status"), [(12, "blocked"), (5, "blocked"), (3, "no-verdict"), (1, "insufficient")])
def test_a_relation_with_twelve_sources_can_block(lost, status):
    labels = ["a", "b"] * 6
    result = gate(labels, labels, model(labels, breaks=range(lost)))
    assert list(result.relations["status"]) == [status]
    assert not result.passed


def test_a_rare_class_that_may_be_lost_gets_no_verdict():
    labels = ["rare"] * 4 + ["a", "b"] * 300
    assert statuses(gate(labels, labels, changed(labels, a=range(4))), "class-recall")["rare"] == "no-verdict"
    assert repr(gate(labels, labels, changed(labels, a=[0]))).startswith("Passed: ")


@pytest.mark.parametrize(("setting", "code"), [("pass", 0), ("no-verdict", 2), ("block", 1)])
def test_a_team_can_be_stricter_about_what_is_undecided(setting, code):
    assert gate(*with_losses(5, 2, 2), f"on_undecided: {setting}").exit_code == code
    assert gate(*with_losses(10, 0), f"on_undecided: {setting}").passed


@pytest.mark.parametrize("cell", [Cell("A class of 3%", 300, 0.2), Cell("77 classes", 300, 0.2, has_labels=False)])
def test_noise_alone_seldom_stops_a_release_of_300_rows(cell):
    blocked, without_verdict = simulate(cell, 150)
    assert blocked < 0.03
    assert without_verdict < 0.05
