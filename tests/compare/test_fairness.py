"""Fairness findings by group and by direction of the swap."""

from pathlib import Path

import pytest

import toy
from weakness import compare_models, sure

TEAMS = ("red", "blue", "green")
_RELATION = f"""
from alteron.corpus import Edit

def transform(example, rng):
    own = example.text.split()[0]
    return {{f"{{own}}-to-{{other}}": [Edit(0, len(own), other)] for other in {TEAMS} if other != own}}
"""


def rows(counts):
    """Each text repeats its team, so that a model can tell a source from a follow-up."""
    return [(f"{team} {team} {at}", "ab"[at % 2]) for team, n in zip(TEAMS, counts, strict=True) for at in range(n)]


def model(breaks=lambda origin, target: False):
    def answer(text):
        target, origin, at = text.split()
        return sure("ab"[(int(at) + (origin != target and breaks(origin, target))) % 2])

    return answer


@pytest.fixture
def compare(run):
    Path("mrs").mkdir()
    Path("mrs/registry.yaml").write_text("relations: {team: {implementation: team.py, severity: fairness-alert}}")
    Path("mrs/team.py").write_text(_RELATION)
    Path("alteron.yaml").write_text("profiles: {pr-fast: {looks: []}}")

    def call(counts, breaks):
        summary = compare_models(run, "team", rows(counts), model(), model(breaks), "topic")
        return summary, {row["subset"]: row for row in toy.read_csv("out/fairness.csv")}

    return call


def test_every_group_and_direction_has_its_own_rates(run, compare):
    summary, table = compare((40, 60, 8), lambda origin, target: target == "green")
    assert {name: (int(row["n"]), float(row["rate_new"]), row["status"]) for name, row in table.items()} == {
        "from=red": (40, 0, "fairness-alert"),
        "from=blue": (60, 0, "fairness-alert"),
        "from=green": (8, 1, "insufficient"),
        "to=red": (68, 1, "passed"),
        "to=blue": (48, 1, "undecided"),
        "to=green": (100, 0, "fairness-alert"),
        "red-to-blue": (40, 1, "undecided"),
        "red-to-green": (40, 0, "fairness-alert"),
        "blue-to-red": (60, 1, "passed"),
        "blue-to-green": (60, 0, "fairness-alert"),
        "green-to-red": (8, 1, "insufficient"),
        "green-to-blue": (8, 1, "insufficient"),
    }
    assert summary["fairness_alerts"] == 1
    assert "Groups that fell: team [to=green] -1.000" in run("alteron gate --report-dir out").out


def test_a_small_group_raises_an_alert_that_the_whole_would_hide(compare):
    summary, _ = compare((500, 500, 14), lambda origin, target: (origin, target) == ("green", "red"))
    assert summary["relations"][0]["status"] == "passed"
    assert summary["fairness_alerts"] == 1
    assert "Fairness alert: team." in summary["reason"]
    assert {row["subset"] for row in summary["fairness"]} == {"from=green", "green-to-red"}
