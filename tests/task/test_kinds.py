"""Pairs, labels, numbers and entities, through the whole product."""

import json
from pathlib import Path

import pandas as pd
import pytest

import alteron
import tagged
import toy
from drawn import statuses
from project import Project

pytestmark = pytest.mark.usefixtures("run")

NEW_TASKS = list(tagged.ROWS)
SHOUTS = {
    "entities": "[] if text.isupper() else result",
    "multilabel": "{**result, 'invoice': 0.9} if text.isupper() else result",
    "score": "3 if text.isupper() else result",
    "pair": "'same' if text['text'].isupper() else result",
}
ON_A_LINK = {
    "entities": "result[:1] if '<' in text else result",
    "multilabel": "{**result, 'positive': 0.9} if '<' in text else result",
    "score": "5 if '<' in text else result",
    "pair": "'same' if '<' in text['text_pair'] else result",
}


def gate(task, new="result", old="result", rows=None, config="", **keywords):
    Path("alteron.yaml").write_text(config)
    keywords = {"task": task, "mr_ids": toy.QUICK.split(), "search": False} | keywords
    data = pd.DataFrame(tagged.ROWS[task] if rows is None else rows)
    return alteron.check(data, tagged.live(task, old), tagged.live(task, new), **keywords)


def guard(result, measure):
    return result.guards.set_index("measure").loc[measure]


@pytest.mark.parametrize("task", NEW_TASKS)
def test_a_faithful_copy_passes_and_keeps_every_answer(task):
    result = gate(task, mr_ids=[*toy.QUICK.split(), "whitespace"])
    assert result.passed
    assert result.relations["pass_rate_new"][:2].tolist() == [1, 1]


@pytest.mark.parametrize("task", NEW_TASKS)
def test_a_fault_that_no_metric_shows_is_blocked_explained_and_trained_away(run, task):
    tagged.write_rows("data.jsonl", tagged.ROWS[task][::2])
    tagged.write_rows("train.jsonl", tagged.ROWS[task][1::2])
    tagged.write_model("old", task)
    tagged.write_model("new", task, SHOUTS[task])
    models = "--baseline old --candidate new"
    out = run(
        f"alteron check data.jsonl --task {task} {models} --mr-ids {toy.QUICK} --no-search --output-dir out", 1
    ).out
    assert "Writing in upper or lower case changes the answer" in out.splitlines()[1]
    assert "stayed at" in out.partition("\n\n")[0]
    shown = {"entities": "(loc) -> (none)", "multilabel": "-> invoice, ", "score": "-> 3\n", "pair": "-> same"}[task]
    assert shown in out
    assert "capital" in run(f"alteron explain --report-dir out {models}", 0).out.lower().partition("\n2.")[0]

    run("alteron augment train.jsonl --report-dir out --output more.jsonl", 0)
    tagged.write_model("new", task)
    run(f"alteron check more.jsonl --task {task} {models} --mr-ids space-injection --no-search --output-dir more", 0)
    assert float(toy.read_csv("more/guards.csv")[0]["rate_new"]) > 0.99


@pytest.mark.parametrize("task", NEW_TASKS)
@pytest.mark.parametrize("no_labels", [False, True])
def test_the_search_finds_what_no_relation_asks(task, no_labels):
    result = gate(task, ON_A_LINK[task], search=True, config="search: {budget: 3000}", no_labels=no_labels)
    assert result.verdict == "blocked"
    assert "the old version ignores it" in result.changes[0]
    assert "<" in result.changes[0]


def test_an_entity_is_followed_through_text_that_is_added():
    result = gate("entities", mr_ids=["space-injection", "greeting", "url-added"])
    assert result.relations["pass_rate_new"].tolist() == [1, 1, 1]


def test_an_example_with_one_wrong_part_still_counts_for_the_others():
    rows = [row | {"label": [*row["label"], "unknown"]} for row in tagged.ROWS["multilabel"]]
    result = gate(
        "multilabel", SHOUTS["multilabel"], rows=rows, config="guards: {class_recall: {severity: soft-warning}}"
    )
    assert result.relations["n_matched"].min() >= 100
    assert result.verdict == "blocked"


def test_one_label_that_is_lost_blocks_and_is_named():
    result = gate("multilabel", "{**result, 'invoice': 0.1} if 'film' in text or 'late' not in text else result")
    assert statuses(result, "class-recall")["invoice"] == "blocked"
    assert any(each.startswith("Of 100 'invoice' examples, 0 are now recognised") for each in result.changes)


def test_a_label_that_the_candidate_no_longer_lists_blocks_until_it_is_retired():
    without = "{name: score for name, score in result.items() if name != 'invoice'}"
    assert statuses(gate("multilabel", without), "class:missing") == {"invoice": "blocked"}
    assert gate("multilabel", without, labels={"invoice": "-"}).passed
    assert statuses(gate("multilabel", old=without), "class:new") == {"invoice": "passed"}


def test_a_model_with_other_names_is_told_both():
    renamed = "[each | {'label': each['label'] + 'X'} for each in result]"
    with pytest.raises(alteron.AlteronError, match="It gives locx, perx, and the data has loc, per"):
        gate("entities", old=renamed)
    assert gate("entities", old=renamed, baseline_labels={"LOCX": "loc", "PERX": "per"}).passed


def test_thresholds_decide_which_labels_are_given(check):
    tagged.write_rows("data.jsonl", tagged.ROWS["multilabel"])
    tagged.write_model("old", "multilabel")
    for thresholds, code in ("0.6", 0), ("{Invoice: 0.8}", 1):
        tagged.write_model("new", "multilabel", settings=f"thresholds: {thresholds}")
        check(code=code, data="data.jsonl", task="multilabel")
    check().failed_with("`thresholds` is for the task multilabel")


def test_a_reranker_is_judged_by_its_ranks_and_on_its_own_scale():
    result = gate("score", "30 * result - 100", old="result - 10")
    assert result.passed
    assert "mean-error" not in set(result.guards["measure"])
    assert "its scores have shifted" in repr(result).partition("\n")[0]
    assert guard(gate("score", "result + 0.5"), "mean-error")["status"] == "blocked"
    assert guard(gate("score", "min(result, 3) - 10", old="result - 10"), "rank-correlation")["status"] == "blocked"


@pytest.mark.parametrize(
    ("task", "old"), [("score", "-result"), ("score", "3"), ("multilabel", "['invoice']"), ("entities", "[]")]
)
def test_a_baseline_that_is_no_better_than_chance_gives_no_verdict(task, old):
    with pytest.raises(alteron.AlteronError, match="no better than chance"):
        gate(task, old=old)


@pytest.mark.parametrize(
    ("task", "new"), [("score", "6 - result"), ("multilabel", "['invoice']"), ("entities", "result[:1]")]
)
def test_heavy_disagreement_without_labels_gets_no_verdict(task, new):
    assert gate(task, new, no_labels=True).verdict == "inconclusive"
    assert "accuracy was not checked" in repr(gate(task, no_labels=True))


@pytest.mark.parametrize(
    ("task", "new"),
    [
        ("score", "float('nan')"),
        ("score", "[1, 2]"),
        ("multilabel", "'invoice'"),
        ("multilabel", "[1, 1]"),
        ("multilabel", "[2.5, -1.5]"),
        ("entities", "[[0, 999, 'PER']]"),
    ],
)
def test_a_result_of_another_form_is_an_error(task, new):
    with pytest.raises(alteron.AlteronError, match=r"It returned .* for an input\. Return a list with"):
        gate(task, new)


def test_the_words_of_an_entity_are_masked_or_withheld():
    rows = [
        {"text": f"{row['text']} jo.quimby@zebrapost.example", "label": row["label"]} for row in tagged.ROWS["entities"]
    ]
    greedy = "result + [[text.lower().index('jo.'), len(text), 'PER']] if 'jo.' in text.lower() else result"
    for config in "", "examples: none":
        gate("entities", greedy, rows=rows, config=config, output_dir="out")
        written = "".join(path.read_text() for path in Path("out").glob("*.*"))
        assert "quimby" not in written
        assert ("Maria Lopez (per)" in written) == (not config)


@pytest.mark.parametrize("task", NEW_TASKS)
def test_answers_made_elsewhere_are_judged_alike(run, check, task):
    tagged.write_rows("data.jsonl", tagged.ROWS[task])
    run(f"alteron corpus generate data.jsonl --task {task} --mr-ids {toy.QUICK} --output-dir corpus", 0)
    run("alteron corpus export --corpus-dir corpus --output inputs.jsonl", 0)
    rows = [json.loads(line) for line in Path("inputs.jsonl").read_text().splitlines()]
    inputs = [row if "text_pair" in row else row["text"] for row in rows]
    for name, result in ("old", "result"), ("new", SHOUTS[task]):
        answers = tagged.live(task, result)(inputs)
        tagged.write_rows(f"{name}.jsonl", [row | {"label": each} for row, each in zip(rows, answers, strict=True)])
    out = check(code=1, data="data.jsonl", task=task, baseline="old.jsonl", candidate="new.jsonl").out
    assert "on capitalization (1.000 to" in out


def test_a_pipeline_gates_and_accepts_a_score(run, tmp_path):
    tagged.write_rows("data.jsonl", tagged.ROWS["score"])
    for version in "v1", "v2":
        tagged.write_model(f"models/{version}", "score")
    Path("alteron.yaml").write_text("search: false\n")
    run(f"alteron init data.jsonl --task score --mr-ids {toy.QUICK} --baseline models/v1 --candidate models/v2", 0)
    project = Project(tmp_path, tmp_path.parent / f"{tmp_path.name}-library")
    project.run("alteron accept")
    tagged.write_model("models/v3", "score", "result + 0.5")
    tagged.write_rows("data/sources/data.jsonl", tagged.ROWS["score"][20:])
    toy.edit("params.yaml", "candidate: v2", "candidate: v3")
    assert "Mean error rose from 0.0" in project.run("dvc repro", succeeds=False)
    assert toy.read_json("reports/pr-fast/metrics.json")["mean-error_delta"] < -0.4


def test_a_training_file_whose_labels_are_lists_is_augmented(run, check):
    toy.write_csv("reviews.csv", toy.REVIEWS[::3])
    toy.write_model("new", toy.CASE_SENSITIVE)
    check(code=1)
    Path("train.txt").write_text("".join(f"__label__{label} {text}\n" for text, label in toy.REVIEWS[1::3]))
    run("alteron augment train.txt --report-dir out --output more.csv", 0)
    assert {row["label"] for row in toy.read_csv("more.csv")} == {"positive", "negative"}


@pytest.mark.parametrize(
    ("task", "old", "new", "said"),
    [
        (
            "entities",
            "result[:1]",
            "[] if 'zebra' in text else result[:1]",
            "((none), not Maria Lopez (per), Boston (loc))",
        ),
        ("score", "result - 10", "-result if 'zebra' in text else result - 10", "(-3.222, not 3.2)"),
    ],
)
def test_a_must_pass_example_need_not_have_been_wholly_right(task, old, new, said):
    row = tagged.ROWS[task][0]
    tagged.write_rows("incident.jsonl", [row | {"text": row["text"] + " zebra"}])
    assert gate(task, old, old, must_pass="incident.jsonl").passed
    result = gate(task, new, old, must_pass="incident.jsonl")
    assert statuses(result, "must-pass") == {"": "blocked"}
    assert said in " ".join(result.changes)


def test_a_few_wild_scores_do_not_excuse_the_others():
    wild = "-1000 if 'superb' in plain(text) and 'film' in plain(text) else (3 if text.isupper() else result)"
    assert gate("score", wild).relations.set_index("mr_id").loc["capitalization", "status"] == "blocked"


def test_a_label_that_the_data_lacks_must_be_declared():
    stray = "[name for name, score in result.items() if score > 0.5] + ['other']"
    result = gate("multilabel", stray)
    assert (result.verdict, statuses(result, "class:no-examples")) == ("inconclusive", {"other": "no-verdict"})
    assert gate("multilabel", stray, labels={"other": "other"}).passed


def test_a_slice_that_blocks_is_judged_by_the_tasks_metric():
    rows = [
        row | {"domain": "vip" if toy.THINGS[0] in row["text"] or toy.THINGS[1] in row["text"] else "rest"}
        for row in tagged.ROWS["score"]
    ]
    flat = f"3 if {toy.THINGS[0]!r} in plain(text) or {toy.THINGS[1]!r} in plain(text) else result"
    slices = gate("score", flat, rows=rows, config="slices: {domain: {severity: hard-fail}}").slices
    blocked = slices[slices["status"] == "blocked"]
    assert set(zip(blocked["measure"], blocked["subset"], strict=True)) == {
        ("rank-correlation", "domain=vip"),
        ("mean-error", "domain=vip"),
    }


@pytest.mark.parametrize(("shift", "status"), [(0.8, "warning"), (3, "blocked")])
def test_a_word_must_move_a_score_further_than_retraining_does(shift, status):
    result = gate(
        "score", f"result + {shift} * ('muslim' in text.lower().split())", search=True, config="search: {budget: 3000}"
    )
    assert [row["status"] for _, row in result.search.iterrows() if row["measure"].lower() == "word:muslim"] == [status]


def test_a_label_to_try_is_read_as_its_task_wants(run):
    command = "alteron relations try entity-swap 'Boston is cold.' --label"
    assert "is cold." in run(f"""{command} '[[0, 6, "LOC"]]'""", 0).out
    run(f"{command} LOC").failed_with("--label: for the task entities, give as JSON a list")
