"""The tasks' metrics against scikit-learn, SciPy and seqeval, and their tests against a shuffle."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from seqeval import metrics as seqeval
from seqeval.metrics.sequence_labeling import get_entities
from sklearn.metrics import f1_score, mean_absolute_error, precision_recall_fscore_support

import alteron
from alteron.compare.measures.numbers import Scores, score_tests
from alteron.compare.measures.sum_test import sum_test
from alteron.compare.statistics import Counts, mcnemar
from alteron.config.policy import AccuracyGuard, Config, resolve_policy
from alteron.relations.interface import Edit, apply_edits
from alteron.task.entities import spans_in, spans_of_tags
from alteron.task.output import Output
from alteron.task.tasks import TASKS

pytestmark = pytest.mark.usefixtures("run")

N, WORDS = 300, 6
TEXTS = [f"{number:04} " + " ".join(["word"] * (WORDS - 1)) for number in range(N)]
OFFSETS = [(5 * at, 5 * at + 4) for at in range(WORDS)]
TAGS = ["O", "O", "B-a", "I-a", "B-b", "I-b"]


def gate(task, gold, old, new):
    models = (lambda texts, answers=answers: [answers[int(text[:4])] for text in texts] for answers in (old, new))
    data = pd.DataFrame({"text": TEXTS, "label": gold})
    result = alteron.check(data, *models, task=task, mr_ids="capitalization", search=False, profile="release-full")
    return result.guards.drop_duplicates("measure").set_index("measure"), result.classes


def assert_rates(row, expected):
    assert [row["rate_old"], row["rate_new"]] == pytest.approx(expected, abs=1e-6)
    assert abs(row["delta"]) == pytest.approx(abs(expected[1] - expected[0]), abs=2e-6)
    assert row["delta_low"] < row["delta"] < row["delta_high"]


def test_f1_of_labels_is_scikit_learns():
    rng, names = np.random.default_rng(0), np.array(["a", "b", "c"])
    gold = rng.random((N, 3)) < [0.5, 0.2, 0.05]
    versions = [gold ^ (rng.random((N, 3)) < noise) for noise in (0.05, 0.1)]
    guards, classes = gate("multilabel", *([names[row].tolist() for row in each] for each in (gold, *versions)))
    for measure, average in ("f1", "micro"), ("macro-f1", "macro"):
        assert_rates(guards.loc[measure], [f1_score(gold, each, average=average) for each in versions])
    expected = np.array(precision_recall_fscore_support(gold, versions[1])).T
    assert classes[["precision_new", "recall_new", "f1_new", "n"]].to_numpy() == pytest.approx(expected, abs=1e-6)


def test_f1_of_entities_is_seqevals():
    rng = np.random.default_rng(0)
    gold = rng.choice(TAGS, (N, WORDS))
    versions = [np.where(rng.random(gold.shape) < noise, rng.choice(TAGS, gold.shape), gold) for noise in (0.1, 0.2)]
    spans = ([list(map(list, spans_of_tags(row.tolist(), OFFSETS))) for row in each] for each in (gold, *versions))
    guards, _ = gate("entities", *spans)
    for measure, average in ("f1", "micro"), ("macro-f1", "macro"):
        expected = [seqeval.f1_score(gold.tolist(), each.tolist(), average=average) for each in versions]
        assert_rates(guards.loc[measure], expected)


def test_error_and_ranks_are_scikit_learns_and_scipys():
    rng = np.random.default_rng(0)
    gold = rng.integers(1, 6, N).astype(float)
    versions = [np.round(gold + rng.normal(0, noise, N), 1) for noise in (0.5, 0.8)]
    guards, _ = gate("score", gold, *versions)
    assert_rates(guards.loc["mean-error"], [mean_absolute_error(gold, each) for each in versions])
    assert_rates(guards.loc["rank-correlation"], [spearmanr(gold, each).statistic for each in versions])


@given(st.lists(st.sampled_from([*TAGS, "E-a", "S-b"]), min_size=1, max_size=WORDS))
def test_tags_become_the_entities_that_seqeval_reads(tags):
    expected = [(5 * first, 5 * last + 4, kind) for kind, first, last in get_entities(tags)]
    assert spans_of_tags(tags, OFFSETS) == expected


@given(st.lists(st.tuples(st.integers(0, 29), st.text("xy ", max_size=4)), max_size=4, unique_by=lambda each: each[0]))
def test_entities_come_back_from_any_insertions(insertions):
    task, followup = TASKS["entities"], apply_edits((TEXTS[0],), [Edit(at, at, text) for at, text in insertions])
    label = task.read_label([[0, 4, "a"], [10, 19, "b"]], TEXTS[0])
    moved = task.in_followup(label, followup.edits)
    words = [followup.text[span.start : span.end] for span in spans_in(moved)]
    assert [each[0] + each[-1] for each in words] == ["00", "wd"]
    assert task.in_source(Output(moved, None), followup.edits).label == label


@pytest.mark.parametrize(("lost", "gained"), [(5, 0), (12, 3), (40, 25)])
def test_equal_effects_give_mcnemars_p_value(lost, gained):
    effects = np.array([-1] * lost + [1] * gained + [0] * 100) / 200
    test = sum_test("f1", (0, 0), effects, AccuracyGuard(), looks=1)
    assert test.p_value == pytest.approx(mcnemar(Counts(200, 200, lost, gained)), abs=0.006)


def test_effects_of_any_size_are_significant_by_chance_no_more_often_than_stated():
    rng = np.random.default_rng(0)
    draws = rng.standard_t(2, (4000, 60)) * (rng.random((4000, 60)) < 0.3)
    assert np.mean([sum_test("f1", (0, 0), each, AccuracyGuard(), looks=1).p_value <= 0.05 for each in draws]) < 0.05


@pytest.mark.parametrize(("noise", "levels"), [(0.1, 100), (0.5, 5), (1, 2)])
def test_two_equally_good_rankings_differ_by_chance_no_more_often_than_stated(noise, levels):
    rng, p_values = np.random.default_rng(0), []
    sample, comparison = SimpleNamespace(looks=1), SimpleNamespace(policy=resolve_policy(Config(), "pr-fast"))
    for _ in range(1000):
        gold = rng.integers(levels, size=100) / levels
        shared = gold + rng.normal(0, noise / 2, 100)
        scores = Scores(gold, *(shared + rng.normal(0, noise / 2, (2, 100))))
        p_values.append(score_tests(scores, sample, comparison)[0].p_value)
    assert 0.02 < np.mean(np.array(p_values) <= 0.05) < 0.065
