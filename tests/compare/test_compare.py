"""The comparison against a naive recomputation."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alteron.compare.comparison import Comparison
from alteron.compare.verdict import compare
from alteron.config.policy import Policy
from alteron.corpus.records import RelationInfo
from alteron.snapshot.results import PairResult, Results, SourceResult
from alteron.sources.source import Source
from alteron.task.tasks import TASKS

LABELS = ["entailment", "contradiction", "neutral"]
label = st.sampled_from(LABELS)
gold_label = st.sampled_from(LABELS[:2])
score = st.sampled_from(["0.9", "0.85", "0.8499", "0.95", "0.9501", "0.5"])


@st.composite
def source_cases(draw):
    """(gold label, old answers, new answers); answers are (source, [(follow-up, same tokens), ...])."""
    gold, variants = draw(gold_label), draw(st.integers(1, 2))
    followup = st.tuples(st.tuples(st.just(gold) | label, score), st.booleans())
    answers = st.tuples(
        st.tuples(st.just(gold) | label, score), st.lists(followup, min_size=variants, max_size=variants)
    )
    return gold, draw(answers), draw(answers)


def results(cases, side):
    sources, pairs = [], []
    for index, case in enumerate(cases):
        gold, ((said, confidence), followups) = case[0], case[side]
        sources.append(SourceResult(str(index), "set", gold, said, float(confidence), False))
        for variant, ((then, then_score), same) in enumerate(followups):
            answers = said, float(confidence), then, float(then_score)
            # mr_pass is stored wrong on purpose: the comparison must judge afresh.
            pairs.append(PairResult("mr", str(index), str(variant), gold, *answers, False, False, same, False))
    return Results(sources, {"mr": pairs})


def judge(cases, expectation="same-label", severity="hard-fail", **settings):
    """Under the paper's rule. Evidence adds to these figures and changes none of them."""
    info = RelationInfo(expectation, severity, len(cases), len(cases), 0)
    sources = [Source(str(index), "set", case[0], "text") for index, case in enumerate(cases)]
    comparison = Comparison(
        TASKS["topic"], Policy(profile="test", **{"require_evidence": False} | settings), {"mr": info}, LABELS, sources
    )
    return compare(results(cases, 1), results(cases, 2), comparison)


def test_an_unlabelled_source_counts_for_a_relation_where_the_versions_agree_and_for_no_guard():
    def answers(source, followup):
        return (source, "0.9"), [((followup, "0.9"), False)]

    first, second = LABELS[:2]
    labelled = [(label, answers(label, label), answers(label, label)) for label in (first, second) * 30]
    agreed = [(None, answers(first, first), answers(first, second))] * 20
    disputed = [(None, answers(first, first), answers(second, first))] * 10
    verdict = judge([*agreed, *disputed, *labelled], require_evidence=True)
    [relation], accuracy = verdict.relations, verdict.guards[0]
    assert (relation.n, relation.rate_old, relation.rate_new, relation.source_accuracy_new) == (80, 1, 0.75, 1)
    assert (accuracy.n, accuracy.rate_new, verdict.decision) == (60, 1, "blocked")


def naive_pass(expectation, tolerance, source, followup):
    fall = Decimal(source[1]) - Decimal(followup[1])
    if expectation == "label-flips":
        return source[0] != followup[0]
    if expectation == "entailment-reversed":
        return followup[0] == "contradiction" if source[0] == "entailment" else followup[0] != "contradiction"
    if source[0] != followup[0]:
        return False
    if expectation == "not-weaker":
        return fall <= Decimal(tolerance or "0.05")
    return tolerance is None or abs(fall) <= Decimal(tolerance)


@settings(max_examples=300)
@given(
    cases=st.lists(source_cases(), min_size=1, max_size=25),
    expectation=st.sampled_from(["same-label", "not-weaker", "label-flips", "entailment-reversed"]),
    severity=st.sampled_from(["hard-fail", "soft-warning", "fairness-alert"]),
    threshold=st.sampled_from(["0", "0.05", "0.2", "0.25", "0.5"]),
    tolerance=st.sampled_from([None, "0.05", "0.1"]),
    size=st.none() | st.integers(1, 30),
)
def test_the_figures_equal_a_naive_recomputation(cases, expectation, severity, threshold, tolerance, size):
    verdict = judge(
        cases,
        expectation,
        severity,
        regression_threshold=threshold,
        sample_size=size,
        relations={"mr": {"tolerance": tolerance}},
    )
    sample = cases[:size]
    right_old = right_new = matched = pass_old = pass_new = failing = 0
    for gold, (old, old_followups), (new, new_followups) in sample:
        right_old += old[0] == gold
        right_new += new[0] == gold
        seen = [at for at in range(len(old_followups)) if not (old_followups[at][1] and new_followups[at][1])]
        if seen and old[0] == new[0] == gold:
            matched += 1
            before = all(naive_pass(expectation, tolerance, old, old_followups[at][0]) for at in seen)
            after = all(naive_pass(expectation, tolerance, new, new_followups[at][0]) for at in seen)
            pass_old, pass_new, failing = pass_old + before, pass_new + after, failing + (before and not after)
    flagged = matched > 0 and Decimal(pass_new - pass_old) / matched < -Decimal(threshold)

    [row] = verdict.relations
    assert (row.n_total, row.n) == (len(sample), matched)
    assert (row.source_accuracy_old, row.source_accuracy_new, row.source_accuracy_delta) == pytest.approx(
        [count / len(sample) for count in (right_old, right_new, right_new - right_old)], abs=1e-6
    )
    assert (row.rate_old, row.rate_new, row.delta) == pytest.approx(
        [count / matched if matched else None for count in (pass_old, pass_new, pass_new - pass_old)], abs=1e-6
    )
    assert (row.newly_failing, row.newly_passing) == (failing, pass_new - pass_old + failing)
    assert row.flagged == flagged
    assert (row.status == "blocked") == (flagged and severity == "hard-fail")
    judged = matched and severity == "hard-fail"
    assert verdict.decision == ("blocked" if row.status == "blocked" else "passed" if judged else "inconclusive")


def drop(total, newly_failing):
    holds, breaks = ((("entailment", "0.9"), [((then, "0.9"), False)]) for then in ("entailment", "neutral"))
    return [("entailment", holds, breaks if at < newly_failing else holds) for at in range(total)]


# In floating point, 0.95 - 1.0 < -0.05 and 0.7 - 1.0 < -0.3.
@pytest.mark.parametrize(
    ("total", "failing", "threshold"), [(100, 5, 0.05), (20, 1, 0.05), (10, 3, 0.3), (100, 29, 0.29), (9, 0, 0)]
)
def test_a_drop_of_exactly_the_threshold_is_not_flagged(total, failing, threshold):
    assert not judge(drop(total, failing), regression_threshold=threshold).relations[0].flagged
    assert judge(drop(total, failing + 1), regression_threshold=threshold).relations[0].flagged
