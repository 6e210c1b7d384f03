from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import toy
from alteron import AlteronError
from drawn import changed, data, gate, model, statuses, texts

pytestmark = pytest.mark.usefixtures("run")

TRUTH = ["a", "b", "c"] * 1000
TRAFFIC = pd.DataFrame({"text": texts(3000)})


def erring(share, seed, truth=TRUTH):
    wrong = np.random.default_rng(seed).random(len(truth)) < share
    return [{"a": "b", "b": "c", "c": "a"}[label] if err else label for label, err in zip(truth, wrong, strict=True)]


def filled(sheet, rows=None):
    labels = [TRUTH[int(text.split()[0])] for text in sheet["text"]]
    return sheet.assign(label=labels)[:rows]


def test_a_quarter_of_disagreement_passes_without_labels_and_says_what_was_not_checked():
    result = gate(TRAFFIC, erring(0.13, 1), erring(0.13, 2), no_labels=True)
    assert result.passed
    assert "that accuracy was not checked." in repr(result).partition("\n")[0]
    assert any(each.startswith("The versions disagree on 2") and "of 1,000" in each for each in result.changes)
    assert "The mix of answers on the traffic: " in repr(result)


def test_a_relation_blocks_without_labels():
    assert gate(TRAFFIC, TRUTH, model(TRUTH, breaks=range(0, 3000, 3)), no_labels=True).verdict == "blocked"


MAIL = ["spam"] * 300 + ["ham"] * 2700


@pytest.mark.parametrize(
    ("old", "new", "measure"),
    [
        (TRUTH, erring(0.45, 1), "traffic:agreement"),
        (MAIL, changed(MAIL, ham=range(250), spam=range(300, 550)), "traffic:agreement"),
        (MAIL, changed(MAIL, ham=range(170)), "traffic:share"),
    ],
    ids=["half the answers", "other messages as spam", "half as much spam"],
)
def test_heavy_disagreement_without_labels_gets_no_verdict(old, new, measure):
    result = gate(TRAFFIC, old, new, no_labels=True)
    assert result.verdict == "inconclusive"
    assert "no-verdict" in statuses(result, measure).values()
    assert "Fill in to_label.csv" in " ".join(result.changes)


def test_two_constant_models_do_not_pass_by_agreeing():
    with pytest.raises(AlteronError, match="answers 'a' for all 1,000 sources"):
        gate(TRAFFIC, ["a"] * 3000, ["a"] * 3000, no_labels=True)


def test_labelled_rows_vouch_only_for_a_disagreement_that_they_show_too():
    labelled, traffic = data(TRUTH[:150]), TRAFFIC[150:]
    assert gate(labelled, erring(0.45, 1), TRUTH, unlabelled=traffic).passed
    broken_on_traffic = TRUTH[:150] + erring(0.45, 1)[150:]
    assert gate(labelled, TRUTH, broken_on_traffic, unlabelled=traffic).verdict == "inconclusive"


@pytest.mark.parametrize(("errors", "verdict"), [(0.1, "passed"), (0.2, "blocked")])
def test_the_labels_of_a_few_disagreements_give_the_change_in_accuracy(errors, verdict):
    old, new = erring(0.1, 1), erring(errors, 2)
    sheet = gate(TRAFFIC, old, new, no_labels=True).to_label
    assert all(old[number] != new[number] for number in (int(text.split()[0]) for text in sheet["text"]))
    result = gate([TRAFFIC, filled(sheet, 200)], old, new, no_labels=True)
    row = result.guards.set_index("measure").loc["traffic:accuracy"]
    truly = np.mean(np.array(new) == TRUTH) - np.mean(np.array(old) == TRUTH)
    assert row["delta_low"] < truly < row["delta_high"] < row["delta_low"] + 0.075
    assert result.verdict == verdict
    assert "accuracy was not checked" not in repr(result)
    assert not set(result.to_label["text"]) & set(sheet["text"][:200])


def test_labels_settle_a_heavy_disagreement():
    old = erring(0.45, 1)
    sheet = gate(TRAFFIC, old, TRUTH, no_labels=True).to_label
    assert gate([TRAFFIC, filled(sheet, 40)], old, TRUTH, no_labels=True).passed


def test_labels_that_are_no_random_sample_of_these_versions_differences_are_not_used():
    old = erring(0.1, 1)
    sheet = filled(gate(TRAFFIC, old, TRUTH, no_labels=True).to_label)  # all of them favour a candidate
    worse = [mine if mine != label else label for mine, label in zip(erring(0.3, 2), TRUTH, strict=True)]
    result = gate([TRAFFIC, sheet], old, worse, no_labels=True)
    assert not result.passed
    assert "went unused" in repr(result)


def test_the_sheet_is_filled_in_where_it_lies_and_never_overwritten(check):
    words = [f"{text} {extra}" for text, _ in toy.REVIEWS for extra in ("So.", "Well.", "Right.", "Yes.", "Oh.")]
    Path("traffic.csv").write_text("\n".join(["Customer message", *words]))
    toy.write_model("new", prepare="text.lower().replace(' ', '').replace('superb.oh', '')")
    flags = "--unlabelled traffic.csv"
    check(flags, 0)
    check(flags, 0)
    sheet = pd.read_csv("out/to_label.csv", dtype=str)
    assert list(sheet.columns) == ["input_id", "text", "label", "one_answer", "other_answer", "sheet_key"]
    assert len(sheet) == 20

    sheet.assign(label="Positive", input_id="1.2E+5").to_csv("out/to_label.csv", sep=";", encoding="utf-8-sig")
    saved = Path("out/to_label.csv").read_bytes()
    assert "has been edited, so it stays" in check(flags, 0).err
    out = check(flags, data="reviews.csv out/to_label.csv").out
    assert "On the traffic, accuracy is 2.0 points lower" in out
    assert "on 200 labelled examples" in out
    assert Path("out/to_label.csv").read_bytes() == saved

    check(data="reviews.csv out/to_label.csv").failed_with("none of its rows is among the unlabelled sources")
    sheet.assign(label="postive").to_csv("typo.csv")
    check(flags, data="reviews.csv typo.csv").failed_with("unknown label 'postive'. Did you mean 'positive'?")


def test_the_search_finds_a_planted_word_without_labels(check):
    toy.write_csv("traffic.csv", [(text,) for text, _ in toy.REVIEWS], ("text",))
    toy.write_model("new", prepare="'superb' if 'http' in text else text.lower().replace(' ', '')")
    out = check("--no-labels", 1, data="traffic.csv", search=True).out
    assert "answers positive; the old version ignores it" in out.partition("\n\n")[0]


def test_relations_that_need_a_label_and_most_of_a_large_traffic_get_no_pairs(run):
    toy.write_csv("reviews.csv", toy.REVIEWS)
    toy.write_csv("traffic.csv", [(f"It was good {number}.",) for number in range(2100)], ("text",))
    flags = "--sa-source reviews.csv --unlabelled traffic.csv --mr-ids space-injection exclamation"
    run(f"alteron corpus generate {flags} --output-dir corpus", 0)
    manifest = toy.read_json("corpus/corpus_manifest.json")
    assert manifest["n_sources"] == 2300
    assert {name: each["n_pairs"] for name, each in manifest["relations"].items()} == {
        "space-injection": 2200,
        "exclamation": 200,
    }


def labelled_by(truth, sheet):
    return sheet.assign(label=[truth[int(text.split()[0])] for text in sheet["text"]])


@pytest.mark.parametrize(("wrongly_marked", "verdict"), [(60, "blocked"), (8, "passed")])
def test_the_labels_show_a_fall_in_precision_that_accuracy_hides(wrongly_marked, verdict):
    old, new = changed(MAIL, ham=range(30)), changed(MAIL, spam=range(300, 300 + wrongly_marked))
    flags = {"no_labels": True, "profile": "release-full"}
    sheet = labelled_by(MAIL, gate(TRAFFIC, old, new, **flags).to_label)
    result = gate([TRAFFIC, sheet], old, new, **flags)
    assert (result.verdict, statuses(result, "traffic:accuracy")) == (verdict, {"": "passed"})
    assert ("wrongly marks 60 more texts 'spam', and clears 0" in result.changes[0]) == (verdict == "blocked")


RARE = ["a", "b"] * 1480 + ["c"] * 40
WITHOUT_RARE = changed(RARE, a=range(2960, 3000))


def test_labels_do_not_excuse_a_class_that_has_died():
    sheet = labelled_by(RARE, gate(TRAFFIC, RARE, WITHOUT_RARE, no_labels=True).to_label)
    assert statuses(gate([TRAFFIC, sheet], RARE, WITHOUT_RARE, no_labels=True), "traffic:recall") == {"c": "blocked"}
    assert gate([TRAFFIC, sheet[:3]], RARE, WITHOUT_RARE, no_labels=True).verdict == "inconclusive"


def test_labels_excuse_a_class_that_was_given_wrongly():
    sheet = labelled_by(WITHOUT_RARE, gate(TRAFFIC, RARE, WITHOUT_RARE, no_labels=True).to_label)
    assert gate([TRAFFIC, sheet[:8]], RARE, WITHOUT_RARE, no_labels=True).passed


def test_one_labelled_row_does_not_vouch_for_a_class_that_has_died():
    labelled = data(RARE).iloc[[*range(150), 2999]]
    result = gate(labelled, RARE, WITHOUT_RARE, unlabelled=TRAFFIC[150:2999])
    assert (result.verdict, statuses(result, "traffic:share")) == ("inconclusive", {"c": "no-verdict"})


def test_a_sheet_with_a_row_in_seven_skipped_still_blocks():
    new = erring(0.1, 2)
    sheet = filled(gate(TRAFFIC, TRUTH, new, no_labels=True).to_label)
    sheet.loc[::7, "label"] = ""
    assert statuses(gate([TRAFFIC, sheet], TRUTH, new, no_labels=True), "traffic:accuracy") == {"": "blocked"}


def test_a_rename_is_advised_without_labels():
    renamed = [label.replace("c", "d") for label in TRUTH]
    result = gate(TRAFFIC, model(TRUTH, "abc"), model(renamed, "abd"), no_labels=True)
    assert "If c is now d, declare that with --labels c=d" in " ".join(result.changes)


@pytest.fixture
def sheet_path(check):
    """A sheet on a file of one column, in which a few texts hold what could be a separator."""
    rows = [(f"{text} Oh{';' if at % 9 == 0 else ''} café.",) for at, (text, _) in enumerate(toy.REVIEWS)]
    toy.write_csv("traffic.csv", rows, ("text",))
    toy.write_model("new", prepare="text.lower().replace(' ', '').replace('superb.oh', '')")
    check("--unlabelled traffic.csv")
    return Path("out/to_label.csv")


@pytest.mark.parametrize(
    "edit",
    [lambda sheet: sheet.assign(mine="positive"), lambda sheet: sheet.assign(one_answer=""), lambda sheet: sheet[1:]],
    ids=["a new column", "answers deleted", "a row deleted"],
)
def test_a_sheet_stays_however_it_was_edited(check, sheet_path, edit):
    edited = edit(pd.read_csv(sheet_path, dtype=str))
    edited.to_csv(sheet_path, index=False, encoding="utf-8-sig", lineterminator="\r\n")
    saved = sheet_path.read_bytes()
    check("--unlabelled traffic.csv")
    assert sheet_path.read_bytes() == saved


def test_an_untouched_sheet_can_be_given_as_data_and_goes_once_nothing_differs(check, sheet_path):
    assert "has been edited" not in check("--unlabelled traffic.csv", 0, data=f"reviews.csv {sheet_path}").err
    toy.write_model("new")
    check("--unlabelled traffic.csv", 0)
    assert not sheet_path.exists()


def test_the_flags_for_the_data_do_not_apply_to_a_sheet(check, sheet_path):
    sheet = pd.read_csv(sheet_path, dtype=str).assign(label="positive")
    texts = pd.read_csv("traffic.csv").assign(number=1)
    texts.to_csv("traffic.csv", header=False, index=False, encoding="cp1252")
    flags = "--no-labels --no-header --text-column 1 --encoding cp1252"
    sheet.to_csv("done.csv", encoding="utf-8-sig")
    assert "On the traffic, accuracy is" in check(flags, data="traffic.csv done.csv").out
    sheet.to_csv("done.csv", encoding="cp1252")
    check(flags, data="traffic.csv done.csv").failed_with("done.csv: not UTF-8 text. Save it as CSV UTF-8")
