"""to_label.csv for labels, entities and numbers: written, filled in, and used."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import alteron
import tagged
import toy
from drawn import statuses

pytestmark = pytest.mark.usefixtures("run")

SOME = "len(plain(text)) % 4 == 0"
WORSE = {
    "entities": f"result[:1] if {SOME} else result",
    "multilabel": f"{{**result, 'invoice': 0.9 - result['invoice']}} if {SOME} else result",
    "score": f"6 - result if {SOME} else result",
}
MEASURES = {"entities": "traffic:mistakes", "multilabel": "traffic:mistakes", "score": "traffic:mean-error"}


def gate(task, old, new, sheet=None, rows=None, config="", **keywords):
    Path("alteron.yaml").write_text(config)
    data = [pd.DataFrame(rows or tagged.ROWS[task])[["text"]], *([] if sheet is None else [sheet])]
    models = tagged.live(task, old), tagged.live(task, new)
    return alteron.check(data, *models, task=task, no_labels=True, mr_ids="capitalization", search=False, **keywords)


def filled(task, sheet):
    """The sheet with each text's true label, as a person would type it."""

    def typed(row):
        if task == "entities":
            return "; ".join(f"{row['text'][start:end]} ({kind})" for start, end, kind in row["label"])
        return "|".join(row["label"]) if task == "multilabel" else str(row["label"])

    return sheet.assign(label=sheet["text"].map({row["text"]: typed(row) for row in tagged.ROWS[task]}))


def with_labels(task, old, new, n_rows=None, **keywords):
    return gate(task, old, new, filled(task, gate(task, old, new).to_label)[:n_rows], **keywords)


def finding(result, measure):
    return result.guards.set_index("measure").loc[measure]


@pytest.mark.parametrize("task", WORSE)
def test_labels_tell_which_version_is_better(task):
    before = gate(task, "result", WORSE[task])
    assert before.passed
    assert 30 < len(before.to_label) < 70
    worse = gate(task, "result", WORSE[task], filled(task, before.to_label))
    assert (worse.verdict, statuses(worse, MEASURES[task])) == ("blocked", {"": "blocked"})
    assert worse.to_label.empty
    if task == "score":
        assert "On the traffic, the mean error is 0." in worse.changes[0]
    else:  # each of those texts has one more mistake
        assert f"makes {len(before.to_label) / 2:.1f} more mistakes in 100 texts" in worse.changes[0]
    better = with_labels(task, WORSE[task], "result")
    assert better.passed
    assert "accuracy was not checked" not in repr(better)


@pytest.mark.parametrize("task", WORSE)
def test_the_answers_do_not_tell_whose_they_are_and_can_be_copied(task):
    sheet = gate(task, "result", WORSE[task]).to_label
    assert sheet.equals(gate(task, WORSE[task], "result").to_label)
    answers = sheet["one_answer"], sheet["other_answer"]
    one, other = (
        finding(gate(task, "result", WORSE[task], sheet.assign(label=labels)), MEASURES[task])
        for labels in (np.where(sheet.index % 2, *answers), np.where(sheet.index % 2, *answers[::-1]))
    )
    assert (one["newly_failing"], one["newly_passing"]) == (other["newly_passing"], other["newly_failing"])
    assert one["newly_failing"] + one["newly_passing"] == len(sheet)


@pytest.mark.parametrize(
    ("task", "old"),
    [
        ("score", "result + (1.5 if len(plain(text)) % 2 else -1.5)"),
        ("multilabel", "{name: 1 - score if len(plain(text)) % 2 else score for name, score in result.items()}"),
        ("entities", "[each | {'start': each['start'] + len(plain(text)) % 2} for each in result]"),
    ],
)
def test_thirty_labels_settle_a_heavy_disagreement(task, old):
    few = with_labels(task, old, "result", 29)
    assert statuses(few, "traffic:agreement") == {"": "no-verdict"}
    assert "Fill in to_label.csv" in " ".join(few.changes)
    assert with_labels(task, old, "result", 30).passed


def test_a_lost_part_counts_where_neither_version_is_wholly_right():
    old = "result + [[0, 9, 'PER']]"
    result = with_labels("entities", old, f"({WORSE['entities']}) + [[0, 9, 'PER']]")
    assert statuses(result, "traffic:mistakes") == {"": "blocked"}


def test_a_lost_label_is_named_and_can_be_intended():
    new = "{**result, 'invoice': 0.1}"
    assert statuses(with_labels("multilabel", "result", new), "traffic:recall") == {"invoice": "blocked"}
    config = "intended_changes: [{label: invoice, max_drop: 1, reason: Retired, candidate: candidate}]"
    assert with_labels("multilabel", "result", new, config=config).passed


@pytest.mark.parametrize(("n_right", "blocks"), [(9, False), (4, True)])
def test_a_label_may_trade_precision_for_recall(n_right, blocks):
    rows = [{"text": f"{text} n{at}"} for at, (text, _) in enumerate(toy.REVIEWS)]
    old, new = (f"['rare'] if int(text.split()[-1][1:]) < {n} else ['usual']" for n in (60, 90))
    sheet = gate("multilabel", old, new, rows=rows).to_label
    sheet["label"] = ["rare"] * n_right + ["usual"] * (30 - n_right)
    assert (statuses(gate("multilabel", old, new, sheet, rows), "traffic:precision").get("rare") == "blocked") == blocks


@pytest.mark.parametrize("task", ["multilabel", "entities"])
def test_no_label_at_all_is_an_answer_and_an_empty_cell_is_none(task):
    new = f"[] if {SOME} else [name for name in result if result[name] > 0.5]"
    new = new if task == "multilabel" else f"[] if {SOME} else result"
    sheet = gate(task, "result", new).to_label
    assert set(sheet["other_answer"]) | set(sheet["one_answer"]) > {"(none)"}
    assert finding(gate(task, "result", new, sheet.assign(label="(None)")), "traffic:mistakes")["delta"] > 0.2
    assert "accuracy was not checked" in repr(gate(task, "result", new, sheet))


def test_skipped_rows_widen_the_interval_by_the_most_that_they_could_add():
    sheet = filled("entities", gate("entities", "result", WORSE["entities"]).to_label)
    whole = finding(gate("entities", "result", WORSE["entities"], sheet), "traffic:mistakes")
    sheet.loc[:35:5, "label"] = ""
    gapped = finding(gate("entities", "result", WORSE["entities"], sheet), "traffic:mistakes")
    assert gapped["delta_low"] == pytest.approx(whole["delta_low"], abs=0.01)
    assert gapped["delta"] == pytest.approx(whole["delta"] + 8 / 200)


def test_numbers_that_all_move_within_their_leeway_are_labelled_too():
    result = with_labels("score", "result", "result + 0.25", 60)
    assert statuses(result, "traffic:agreement") == {"": "passed"}
    assert statuses(result, "traffic:mean-error") == {"": "blocked"}
    assert gate("score", "result", "result + 1e-4").to_label.empty


def test_a_bug_that_hits_only_the_top_scores_blocks():
    result = with_labels("score", "result", "3 if result > 4.9 else result")
    assert statuses(result, "traffic:mean-error") == {"": "blocked"}


def test_the_repair_of_numbers_that_were_far_off_is_seen():
    result = with_labels("score", f"result + 3 if {SOME} else result", "result")
    assert finding(result, "traffic:mean-error")["delta_low"] > 0.5


def test_a_rerankers_labels_judge_its_ranks_where_nearly_all_its_numbers_differ():
    result = with_labels("score", "result - 10", f"({WORSE['score']}) - 9")
    assert statuses(result, "traffic:rank-correlation") == {"": "blocked"}
    assert not statuses(result, "traffic:mean-error")
    assert with_labels("score", "result - 10", "30 * result").passed

    few_differ = with_labels("score", "result - 10", f"({WORSE['score']}) - 10")
    assert "accuracy was not checked" in repr(few_differ)
    assert "The labels in to_label.csv could not be used" in " ".join(few_differ.changes)


def test_a_negative_number_is_text_in_the_sheet_and_a_number_when_copied():
    old, new = "result - 10", f"({WORSE['score']}) - 10"
    gate("score", old, new, output_dir="out")
    sheet = pd.read_csv("out/to_label.csv", dtype=str)
    assert all(answer.startswith("'-") for answer in sheet["one_answer"])
    sheet.assign(label=sheet["one_answer"]).to_csv("done.csv")
    assert statuses(gate("score", old, new, "done.csv"), "traffic:mean-error")


TEXT = "@kim of Boston, not Bostonia: mail Boston@zebrapost.example or 555-123-4567 or 555-765-4321 in\nBoston (US), ok"
ROWS = [{"text": TEXT}, *tagged.ROWS["entities"][:60]]


def tagger(*spans):
    return f"{[[start, start + length, 'LOC'] for start, length in spans]} if 'kim' in plain(text) else result"


LAST, IN_ADDRESS, PHONE = TEXT.rindex("Boston"), TEXT.index("Boston@"), TEXT.index("555-765")


@pytest.mark.parametrize(
    ("examples", "spans", "shown"),
    [
        ("masked", [(0, 4), (LAST, 6)], "'@kim (loc), Boston (loc #2)"),
        ("full", [(LAST, 6)], "Boston (loc #3)"),
        ("masked", [(PHONE, 12)], "•••-•••-•••• (loc #2)"),
        ("masked", [(IN_ADDRESS, 24)], "••••••@•••••••••.••••••• (loc)"),
        ("masked", [(LAST - 3, 9)], "in Boston (loc)"),
        ("masked", [(TEXT.index("Bostonia"), 6)], "Boston (loc #3)"),
        ("masked", [(LAST, 15)], f'[[{LAST},{LAST + 15},"loc"]]'),
    ],
)
def test_an_entity_is_quoted_from_the_text_as_shown_and_found_again(examples, spans, shown):
    options = {"rows": ROWS, "config": f"examples: {examples}", "output_dir": "out"}
    gate("entities", tagger(), tagger(*spans), **options)
    [row] = toy.read_csv("out/to_label.csv")
    assert {row["one_answer"], row["other_answer"]} == {"(none)", shown}
    assert ("zebrapost" in row["text"]) == (examples == "full")
    pd.DataFrame([row | {"label": shown}]).to_csv("done.csv")
    result = gate("entities", tagger(), tagger(*spans), "done.csv", **options)
    assert finding(result, "traffic:mistakes")["delta"] == pytest.approx(len(spans) / len(ROWS), abs=1e-5)


def test_mentions_are_counted_in_order_where_words_have_no_spaces():
    rows, new = [{"text": "kim 他去北京了。北京，很大"}, *ROWS[1:]], tagger((10, 2))
    assert "北京 (loc #2)" in gate("entities", tagger(), new, rows=rows).to_label.iloc[0].tolist()


def test_withheld_texts_are_quoted_as_they_really_are():
    options = {"rows": ROWS, "config": "examples: none", "output_dir": "out"}
    gate("entities", tagger(), tagger((PHONE, 12)), **options)
    [row] = toy.read_csv("out/to_label.csv")
    assert {row["one_answer"], row["other_answer"]} == {"(none)", "... (loc)"}
    sheet = pd.DataFrame([row | {"label": "555-765-4321 (LOC)"}])
    assert finding(gate("entities", tagger(), tagger((PHONE, 12)), sheet, **options), "traffic:mistakes")["delta"] > 0


def test_a_label_with_a_comma_in_its_name_is_shown_as_a_list():
    old, new = "['food, drink'] if is_good(text) else ['a', 'b']", "['food, drink'] if 'late' in text else ['a', 'b']"
    sheet = gate("multilabel", old, new).to_label
    assert set(zip(sheet["one_answer"], sheet["other_answer"], strict=True)) == {("a, b", '["food, drink"]')}
    result = gate("multilabel", old, new, sheet.assign(label=sheet["other_answer"]))
    assert finding(result, "traffic:mistakes")["newly_failing"] == np.sum(~sheet["text"].str.contains("late"))


@pytest.mark.parametrize(
    ("task", "label", "said"),
    [
        ("entities", "Boston", r"row 1: 'label': 'Boston' is not some words with their type in brackets\. Write it as"),
        ("entities", "boston (loc)", "'boston' is not in the text. Copy the words exactly"),
        ("entities", "Boston (loc)", r"'Boston' is in the text 3 times\. Number each one, as in 'Boston \(loc #2\)'"),
        ("entities", "Boston (loc #9)", "has no mention #9: the text has 3"),
        ("entities", "kim (pre)", "unknown label 'pre'"),
        ("entities", '[[0, 999, "per"]]', "runs from 0 to 999"),
        ("multilabel", "positive, invoce", "unknown label 'invoce'. Did you mean 'invoice'?"),
        ("multilabel", "none", r"write \(none\) where nothing applies"),
        ("score", "good", "holds 'good', which is not a number"),
    ],
)
def test_a_cell_that_cannot_be_read_is_an_error(task, label, said):
    new, rows = (tagger((0, 4)), ROWS) if task == "entities" else (WORSE[task], None)
    sheet = gate(task, "result", new, rows=rows).to_label
    with pytest.raises(alteron.AlteronError, match=said):
        gate(task, "result", new, sheet.assign(label=label), rows)
