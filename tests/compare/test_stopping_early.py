"""Versions that agree are asked less, and those that do not are asked as much as ever."""

from dataclasses import replace
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import pytest

import alteron
import simulate_verdicts
import toy
from alteron.compare.relations import choose_relation_samples
from scripted import Gate, alternating, write_data, write_model

ONLY_WARN = """url-added handle-added greeting neutral-sentence html-markup whitespace keyboard-typo char-swap char-drop
    char-repeat ocr-confusion""".split()
REPORTS = ["regression_report.csv", "guards.csv"]


def labelled(count):
    """Texts that differ in their words, with the label in a digit that no edit touches."""
    names = ("".join("bcdfghjklm"[int(digit)] + "a" for digit in str(number)) for number in range(count))
    rows = [(f"Another morning at {name} market {at % 2} today", "ab"[at % 2]) for at, name in enumerate(names)]
    return pd.DataFrame(rows, columns=["text", "label"])


def model(is_wrong=lambda text: False, score=0.9):
    return lambda texts: [{"ab"[("market 1" in text or " 1 " in text) != is_wrong(text)]: score} for text in texts]


def gate(old, new, rows, mr_ids, task="topic"):
    Path("alteron.yaml").write_text("search: false")
    return alteron.check(rows, old, new, task=task, mr_ids=["capitalization", *mr_ids], output_dir="out")


def samples():
    rows = toy.read_csv("out/regression_report.csv")
    return {row["mr_id"]: (int(row["n_matched"]), row["status"], row["stopped"]) for row in rows}


def test_of_many_relations_that_only_warn_just_those_that_fell_go_on(run):
    assert gate(model(), model(), labelled(150), ONLY_WARN).passed
    assert samples() == {"capitalization": (100, "passed", "settled")} | dict.fromkeys(
        ONLY_WARN, (30, "undecided", "unmoved")
    )
    assert "Undecided" not in toy.read_json("out/ci_summary.json")["reason"]
    assert "Unmoved" in Path("out/report.html").read_text("utf-8")

    assert not gate(model(), model(lambda text: "@" in text), labelled(150), ONLY_WARN).passed
    assert samples()["handle-added"] == (100, "blocked", "settled")
    assert samples()["greeting"] == (30, "undecided", "unmoved")


@pytest.mark.parametrize(
    ("tenths", "new_score", "expected"),
    [(0, 0.6, (30, "undecided")), (3, 0.6, (100, "blocked")), (3, 0.9, (100, "blocked"))],
)
def test_the_screen_goes_on_where_confidence_hides_changed_labels(run, tenths, new_score, expected):
    def on_exclamations(tenths_turned, score):
        def answer(text):
            is_turned = "!" in text and crc32(text.encode()) % 10 < tenths_turned
            return {"positive" if (" 1 " in text) != is_turned else "negative": score if "!" in text else 0.9}

        return lambda texts: list(map(answer, texts))

    rows = labelled(150)
    rows = rows.assign(text=rows.text + ".", label=rows.label.map({"a": "negative", "b": "positive"}))
    gate(on_exclamations(0, 0.6), on_exclamations(tenths, new_score), rows, [*ONLY_WARN, "exclamation"], "sentiment")
    assert samples()["exclamation"][:2] == expected


def test_a_fairness_relation_is_not_screened(run):
    rows = labelled(150)
    gate(model(), model(), rows.assign(text=rows.text + " with her son"), [*ONLY_WARN, "gender-swap"])
    assert (samples()["gender-swap"][0], samples()["greeting"][0]) == (100, 30)


def test_a_few_relations_that_only_warn_each_get_a_whole_look(run):
    gate(model(), model(), labelled(150), ONLY_WARN[:10])
    assert set(samples().values()) == {(100, "passed", "settled")}


@pytest.mark.parametrize("changing", [0, 0.1, 0.2])
def test_the_screen_seldom_stops_a_relation_that_has_collapsed(changing):
    comparison = simulate_verdicts.comparison_for(12, True)
    relations = {name: replace(info, severity="soft-warning") for name, info in comparison.relations.items()}
    comparison, rng = replace(comparison, relations=relations), np.random.default_rng(0)
    cell = simulate_verdicts.Cell(12, changing, relation_drop=0.25)
    draws = (simulate_verdicts.draw_update(rng, cell, comparison) for _ in range(100))
    chosen = [choose_relation_samples(paired, comparison, False) for paired in draws]
    assert sum(each["mr0"].stopped == "unmoved" for each in chosen) <= 1
    assert sum(each["mr1"].stopped == "unmoved" for each in chosen) >= 30


def test_the_guards_stop_at_500_only_if_no_answer_has_changed(run):
    gate = Gate(run, alternating(1200))
    assert gate(0).row("guards", "accuracy")["n"] == "500"
    assert gate(0, wrong=gate.order[499:500]).row("guards", "accuracy")["n"] == "1000"
    assert gate(0, config="floors: {accuracy: 0.5}").row("guards", "accuracy")["n"] == "1200"
    assert gate(0, config="operating_points: {b: 0.5}").row("guards", "accuracy")["n"] == "1000"


@pytest.mark.parametrize(("n_changed", "size"), [(1, 500), (2, 1000)])
def test_one_answer_that_turns_near_a_tie_does_not_keep_the_guards_going(run, n_changed, size):
    gate(model(), model(), labelled(1100), [])
    turned = {row["text"] for row in toy.read_csv("out/corpus/sources.csv")[300 : 300 + n_changed]}
    gate(model(score=0.55), model(turned.__contains__, score=0.55), labelled(1100), [])
    assert toy.read_csv("out/guards.csv")[0]["n"] == str(size)


@pytest.mark.parametrize(("every", "n_sources"), [(None, 512), (16, 1500)])
def test_check_makes_the_pairs_that_it_needs_and_gives_the_whole_corpus_s_findings(run, every, n_sources):
    whole = Gate(run, alternating(1500))
    script = {"upper": whole.order[::every] if every else ()}
    code = whole(None, **script).result.code
    write_data(alternating(1500))
    write_model("new", **script)
    flags = f"--task topic --no-search --mr-ids {toy.QUICK} --baseline old --candidate new"
    run(f"alteron check data.csv {flags} --output-dir checked", code)

    made = toy.read_json("checked/corpus/corpus_manifest.json")["relations"]
    assert (made["capitalization"]["n_sources"], made["space-injection"]["n_sources"]) == (n_sources, 512)
    assert made["space-injection"]["n_skipped"] == 0
    for name in "capitalization.csv", "space-injection.csv":
        assert Path("corpus", name).read_bytes().startswith(Path("checked/corpus", name).read_bytes())
    for name in REPORTS:
        ours, theirs = (
            [dict(row, baseline_version="", candidate_version="") for row in toy.read_csv(f"{folder}/{name}")]
            for folder in ("checked", "out")
        )
        assert sorted(map(str, ours)) == sorted(map(str, theirs))


def test_a_sample_of_fixed_size_gets_all_its_pairs(run):
    Path("alteron.yaml").write_text("{search: false, require_evidence: false, profiles: {pr-fast: {sample_size: 700}}}")
    alteron.check(labelled(900), model(), model(), task="topic", mr_ids=["capitalization"], output_dir="out")
    assert samples() == {"capitalization": (700, "passed", "fixed-sample")}


def test_a_corpus_that_check_left_unfinished_is_not_taken_for_a_whole_one(run):
    write_data(alternating(900))
    write_model("old")
    flags = f"--task topic --no-search --mr-ids {toy.QUICK} --baseline old --candidate old"
    run(f"alteron check data.csv {flags} --output-dir out", 0)
    flags = "--no-search --model-dir old --model-version v1 --corpus-dir out/corpus"
    run(f"alteron snapshot baseline {flags} --output-dir v1", 0)
    line = "alteron-ci --no-search --corpus-dir out/corpus --baseline-snapshot-dir v1 --candidate-model-dir old"
    line += " --candidate-version v2 --output-dir later --profile"
    run(f"{line} pr-fast", 0)
    run(f"{line} release-full").failed_with("needs more pairs", "alteron corpus generate")


def test_a_profile_without_looks_gets_every_pair(run):
    write_data(alternating(600))
    write_model("old")
    flags = f"--task topic --no-search --mr-ids {toy.QUICK} --baseline old --candidate old"
    run(f"alteron check data.csv {flags} --profile release-full --output-dir out", 0)
    assert samples()["space-injection"] == (600, "passed", "fixed-sample")
