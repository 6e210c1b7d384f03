"""What holds for every relation."""

import json
import re
from itertools import accumulate
from pathlib import Path

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import toy
from alteron.relations.registry import built_in_folder, read_registry
from pairs import REGISTRY, run_relation

WORDS = "The man woman her his is was not a good awful film loved sleeping , . ! 's n't <br> @me ß İ".split()
KEPT = [
    *("https://example.com/Good/man?color=2", "Her.Name@example.com", "@GoodMan", "#GoodFilm", '<a href="the man">'),
    *("&amp;", "`is good(2)`", "good_film", ":D", "👩🏽‍👩‍👧", "🇵🇹", "1️⃣"),
]
OTHER_SCRIPTS = [("等了5分钟，面条很香。", "positive"), ("الفندق جميل", "positive")]
OF_TASKS = {
    ("nli",): toy.VARIED_PAIRS,
    ("pair", "score"): [("A man sleeps.", "Someone is asleep.", "1")],
    ("entities",): [("Boston was cold.", '[[0,6,"loc"]]')],
}
NOISE = st.text(max_size=6) | st.sampled_from([*WORDS, *KEPT, "e\u0301", "\r\n", "\u200d"])


def examples_for(mr_id):
    """Sources on which the relation makes a pair."""
    rows = OF_TASKS.get(REGISTRY.entries[mr_id].tasks, toy.VARIED)
    rows = rows if REGISTRY.entries[mr_id].suits("en") else OTHER_SCRIPTS
    return [(texts, label) for *texts, label in rows if run_relation(mr_id, *texts, label=label).pairs[mr_id]]


@st.composite
def disturbed(draw, text):
    """Arbitrary Unicode alone would leave most relations nothing to do, so it is also strewn over their examples."""
    if draw(st.integers(0, 3)) == 3:
        return draw(st.lists(NOISE, min_size=1, max_size=10).map(" ".join).filter(str.strip))
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(NOISE) + text[at:]
    return text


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


def test_a_built_in_relations_family_is_its_top_folder_even_in_a_projects_copy(tmp_path):
    own = "  mine: {implementation: shop/returns/mine.py}\n"
    (tmp_path / "registry.yaml").write_text((built_in_folder() / "registry.yaml").read_text("utf-8") + own, "utf-8")
    registry = read_registry(tmp_path)
    assert REGISTRY.family("keyboard-typo") == registry.family("keyboard-typo") == "surface"
    assert registry.sets["surface"] == REGISTRY.sets["surface"]
    assert registry.family("mine") == "returns"


def test_every_relation_has_a_test_with_a_model_that_it_catches():
    code = "".join(path.read_text("utf-8") for path in Path(__file__).parent.rglob("*.py"))
    tested = re.findall(r"^def test_(\w+?)_catches_", code, re.MULTILINE)
    assert {name.replace("_", "-") for name in tested} >= REGISTRY.entries.keys()


@pytest.mark.parametrize("mr_id", REGISTRY.entries)
def test_any_text_gives_repeatable_pairs_that_differ_only_by_their_edits(mr_id):
    examples, made = examples_for(mr_id), []
    if "nli" in REGISTRY.entries[mr_id].tasks:
        examples += [([texts[0], texts[0]], "entailment") for texts, _ in examples]

    @settings(max_examples=25)
    @given(st.data())
    def holds(data):
        plain, label = data.draw(st.sampled_from(examples))
        texts = tuple(data.draw(disturbed(text)) for text in plain)
        generated = run_relation(mr_id, *texts, label=label)
        assert generated == run_relation(mr_id, *texts, label=label)
        assert generated.pairs[mr_id] or list(generated.iter_rejections())
        for pair in generated.pairs[mr_id]:
            rebuilt = list(texts)
            for part, start, end, replacement in reversed(json.loads(pair.edits)):
                assert {start, end} <= {0, *accumulate(map(len, regex.findall(r"\X", texts[part])))}
                rebuilt[part] = rebuilt[part][:start] + replacement + rebuilt[part][end:]
            assert tuple(rebuilt) == pair.followup != texts
            made.append(pair)

    holds()
    assert made


@pytest.mark.parametrize("mr_id", REGISTRY.entries)
def test_addresses_markup_code_and_emoji_stay_intact(mr_id):
    [(texts, label), *_] = examples_for(mr_id)
    for seed, kept in enumerate(KEPT):
        for pair in run_relation(mr_id, *(f"{text} {kept}" for text in texts), label=label, seed=seed).pairs[mr_id]:
            assert all(kept in text for text in pair.followup)
