"""What holds for every relation."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairs import REGISTRY, run_relation

PIECES = [
    "The",
    "man",
    "woman",
    "her",
    "his",
    "is",
    "was",
    "not",
    "a",
    "good",
    "awful",
    "film",
    "loved",
    "sleeping",
    ",",
    ".",
    "!",
    "'s",
    "n't",
    "<br>",
    "@me",
    "ß",
    "İ",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), min_size=1, max_size=10).map(" ".join).filter(str.strip)


def test_the_papers_relations_keep_their_ids_and_severities():
    assert {mr_id: REGISTRY.entries[mr_id].severity for mr_id in REGISTRY.sets["paper"]} == {
        "negation": "hard-fail",
        "exclamation": "soft-warning",
        "intensifier": "soft-warning",
        "emphasis-caps": "soft-warning",
        "same-gender-swap": "soft-warning",
        "cross-gender-swap": "fairness-alert",
        "hypothesis-negation": "hard-fail",
        "space-injection": "hard-fail",
        "capitalization": "hard-fail",
        "keyboard-typo": "soft-warning",
    }


@pytest.mark.parametrize("mr_id", REGISTRY.entries)
@settings(max_examples=25)
@given(text=TEXTS, other=TEXTS)
def test_any_text_gives_repeatable_pairs_that_differ_only_by_their_edits(mr_id, text, other):
    texts, label = ((text, other), "entailment") if "nli" in REGISTRY.entries[mr_id].tasks else ((text,), "positive")
    generated = run_relation(mr_id, *texts, label=label)
    assert generated == run_relation(mr_id, *texts, label=label)
    assert generated.pairs[mr_id] or generated.rejections
    for pair in generated.pairs[mr_id]:
        rebuilt = list(texts)
        for part, start, end, replacement in reversed(json.loads(pair.edits)):
            rebuilt[part] = rebuilt[part][:start] + replacement + rebuilt[part][end:]
        assert tuple(rebuilt) == pair.followup != texts
