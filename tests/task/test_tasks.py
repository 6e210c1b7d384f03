"""The rules that a task owns."""

import re

import pytest

import toy
from alteron.task.output import NO_ANSWER, Output
from alteron.task.tasks import TASKS


@pytest.mark.parametrize(
    ("label", "old", "new", "matched"),
    [
        ("a", "a", "a", True),
        ("a", "a", "b", False),
        ("a", "b", "a", False),
        ("a", "b", "b", False),
        (None, "b", "b", True),
        (None, "a", "b", False),
        (None, NO_ANSWER, NO_ANSWER, False),
    ],
)
def test_a_source_is_matched_if_both_are_right_or_without_a_label_agree(label, old, new, matched):
    assert TASKS["topic"].is_matched(label, Output(old, 0.9), Output(new, 0.6)) == matched


def test_accuracy_counts_labelled_sources_only():
    answers = [(Output("a", None), label) for label in ("a", "b", None)]
    assert TASKS["topic"].accuracy(answers) == 0.5
    assert TASKS["topic"].accuracy(answers[2:]) is None


def test_no_other_package_tests_a_tasks_name():
    name = "|".join(TASKS.keys() - {"score"})  # which is a column and a key too
    a_test = re.compile(
        rf"""[=!]= [({{]?"({name})"|"({name})" (==|!=|in |not in )|case "({name})"| in [({{]"({name})\""""
    )
    assert a_test.search('if params.task != "nli":')
    files = [path for folder in ("src", "stages", "mrs") for path in (toy.ROOT / folder).rglob("*.py")]
    assert [path.name for path in files if a_test.search(path.read_text("utf-8"))] == []
