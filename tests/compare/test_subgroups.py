"""Harm that is small overall, and falls on the texts that share a word or a trait."""

import json
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import alteron

TOPICS = {"sport": "match goal coach", "money": "bank shares profit", "science": "lab theory cells"}
FILLER = [f"{first}{second}" for first in "ba de ki lo mu na pe ri".split() for second in "x v z q j w k f".split()]


def news(mark):
    """Return 1,200 rows, of which 12 on science have the mark."""
    rng, rows = Random(0), []
    for at in range(1200):
        label = list(TOPICS)[at % 3]
        words = [
            rng.choice(TOPICS[label].split()),
            *rng.sample(FILLER, 7),
            *([mark] if at % 99 == 2 and at > 2 else []),
        ]
        rows.append((" ".join(words), label))
    return pd.DataFrame(rows, columns=["text", "label"])


def model(goes_wrong=lambda text: False):
    def topic(text):
        right = next(label for label, words in TOPICS.items() if text.lower().split()[0] in words.split())
        return {"money": "sport"}.get(right, "money") if goes_wrong(text.lower()) else right

    return lambda texts: list(map(topic, texts))


@pytest.fixture
def gate(run):
    def call(mark, goes_wrong, policy=""):
        Path("alteron.yaml").write_text(f"search: false\n{policy}")
        result = alteron.check(
            news(mark),
            model(),
            model(goes_wrong),
            task="topic",
            mr_ids="capitalization",
            profile="release-full",
            output_dir="out",
        )
        return result, result.guards.query("measure == 'accuracy:with'")

    return call


@pytest.mark.parametrize(("mark", "trait"), [("orbit", "'orbit'"), ("📎", "emoji"), ("new moon", "'moon'")])
def test_losing_one_kind_of_text_blocks_and_is_named_once(gate, mark, trait):
    result, rows = gate(mark, lambda text: mark in text or Random(text).random() < 0.004)

    assert rows[["subset", "status", "newly_failing"]].values.tolist() == [[trait, "blocked", 12]]
    assert result.guards.query("measure == 'accuracy'").status.item() != "blocked"
    said = (
        f"Of 12 science examples with {trait}, the old version gets 12 right and the new one 0. It mostly answers money"
    )
    assert said in str(result)
    examples = json.loads(Path("out/ci_summary.json").read_text())["examples"]
    assert {mark in example["source_text"] for example in examples} == {True}


def test_as_many_losses_that_share_nothing_pass(gate):
    result, rows = gate("orbit", lambda text: Random(text).random() < 0.012)
    assert rows.empty
    assert result.passed


@pytest.mark.parametrize(
    ("policy", "status"),
    [
        (
            "intended_changes: [{relation: 'word:orbit', max_drop: 1, reason: A new desk., until: 2999-01-01}]",
            "intended",
        ),
        ("relations: {'word:orbit': {severity: soft-warning}}", "warning"),
        ("guards: {subgroups: {severity: soft-warning}}", "warning"),
    ],
)
def test_the_policy_can_accept_it(gate, policy, status):
    result, rows = gate("orbit", lambda text: "orbit" in text, policy)
    assert rows.status.tolist() == [status]
    assert result.passed
