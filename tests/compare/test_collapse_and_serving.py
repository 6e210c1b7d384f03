"""What blocks besides the hard-fail relations and accuracy: a collapse, and how a model is served."""

from pathlib import Path
from random import Random

import pandas as pd
import pytest

import alteron
import toy
from alteron.sources.duplicates import first_of_each
from alteron.sources.source import Source

LINKS = ["capitalization", "url-added"]


def answer(text, score=0.9):
    return {"label": "positive" if any(word in text.lower() for word in toy.GOOD) else "negative", "score": score}


def sound(texts):
    return [answer(text) for text in texts]


def blind_with_links(texts):
    return [answer("" if "example" in text else text) for text in texts]


@pytest.fixture
def gate(run):
    def call(new, policy="", old=sound, rows=toy.REVIEWS, mr_ids=LINKS, task="topic"):
        Path("alteron.yaml").write_text(policy)
        data = pd.DataFrame(rows, columns=["text", "label"])
        return alteron.check(data, old, new, task=task, mr_ids=mr_ids, search=False)

    return call


def test_a_relation_that_would_warn_blocks_on_a_collapse(gate):
    result = gate(blind_with_links)
    [row] = result.relations.query("release_blocked").itertuples()
    assert (row.mr_id, row.pipeline_severity, row.pass_rate_old) == ("url-added", "soft-warning", 1)
    assert result.verdict == "blocked"


def test_a_small_fall_only_warns(gate):
    def new(texts):
        return [answer("" if "example" in text and Random(text).random() < 0.24 else text) for text in texts]

    result = gate(new)
    assert result.passed
    assert -0.2 < result.relations.set_index("mr_id").matched_pass_rate_delta["url-added"] < -0.05


@pytest.mark.parametrize(
    "policy",
    [
        "relations: {url-added: {severity: soft-warning}}",
        "collapse_threshold: 0.9",
        "require_evidence: false",
        "intended_changes: [{relation: url-added, max_drop: 0.9, reason: Links are noise., candidate: candidate}]",
    ],
)
def test_the_policy_can_keep_a_collapse_from_blocking(gate, policy):
    assert gate(blind_with_links, policy).passed


@pytest.mark.parametrize(("severity", "passes"), [("", False), (", severity: soft-warning", True)])
def test_a_relation_of_ones_own_collapses_unless_it_is_set_to_warn(gate, severity, passes):
    Path("mrs").mkdir()
    Path("mrs/registry.yaml").write_text(f"relations:\n  aside: {{template: '{{text}} For example.'{severity}}}\n")
    assert gate(blind_with_links, mr_ids=["capitalization", "aside"]).passed == passes


def test_a_margin_of_confidence_never_collapses(gate):
    def new(texts):
        return [answer(text, 0.6 if "example" in text else 0.9) for text in texts]

    result = gate(new, "relations: {url-added: {tolerance: 0.1}}")
    assert result.relations.set_index("mr_id").pass_rate_new["url-added"] == 0
    assert result.passed


def noisy(seed):
    rng = Random(seed)
    return lambda texts: [answer(text, round(rng.uniform(0.7, 0.99), 3)) for text in texts]


def test_a_candidate_that_has_turned_random_blocks(gate):
    result = gate(noisy(0))
    assert result.verdict == "blocked"
    assert "serving:repeats" in result.reason
    assert gate(noisy(0), old=noisy(1)).passed
    assert gate(noisy(0), "guards: {serving: {severity: soft-warning}}").passed


def test_rounding_noise_is_not_randomness(gate):
    rng = Random(0)
    assert gate(lambda texts: [answer(text, 0.9 + rng.random() / 200) for text in texts]).passed


@pytest.mark.parametrize("longest_first", [False, True])
def test_answers_in_the_wrong_order_block(gate, longest_first):
    def new(texts):
        return [answer(text, 0.5 + len(text) / 200) for text in sorted(texts, key=len, reverse=longest_first)]

    result = gate(new)
    assert result.verdict == "blocked"
    assert "serving:batches" in result.reason


def test_scores_that_move_with_the_batch_pass(gate):
    result = gate(lambda texts: [answer(text, 0.9 - len(texts) / 1000) for text in texts])
    assert result.passed
    assert result.guards.set_index("measure").status["serving:batches"] == "passed"


def test_copies_of_one_failing_text_count_once(gate):
    rows = [*toy.REVIEWS, *((f"Ticket #{4100 + 37 * at}: the refund was superb.", "positive") for at in range(40))]

    def new(texts):
        return [answer("" if "refund" in text.lower() else text) for text in texts]

    result = gate(new, rows=rows)
    assert result.passed
    assert result.guards.set_index("measure").newly_failing["accuracy"] == 1
    assert "39 of 240 sources nearly repeat an earlier one, and do not count again." in result.notes


LONG = " ".join(f"{thing} {word}" for thing in toy.THINGS for word in toy.GOOD)


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        ("Order AB-1234 is late!", "order XY-99 is late", True),
        ("See https://a.example/1 @sam", "See www.b.example @kim", True),
        (f"Dear Sam, {LONG}", f"Dear Kim, {LONG}", True),
        ("The film was good.", "The film was not good.", False),
        ("Great \N{THUMBS UP SIGN}", "Great \N{THUMBS DOWN SIGN}", False),
        ("12", "13", False),
    ],
)
def test_what_counts_as_a_near_duplicate(first, second, is_copy):
    others = [Source("", "", label, text) for text, label in toy.REVIEWS]
    for label, counts in ("a", not is_copy), ("b", True):
        assert first_of_each([*others, Source("1", "", "a", first), Source("2", "", label, second)])[-1] == counts


def test_data_of_a_few_templates_all_counts():
    assert all(first_of_each([Source("", "", str(at % 2), f"Reading {at}: {at % 2}") for at in range(100)]))
