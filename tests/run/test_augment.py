"""`alteron augment`: training examples for the relations that failed."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest

import toy

PLACES = ["room", "lobby", "balcony", "breakfast", "terrace"]
TRAIN = [
    (f"The {place} was {word}.", "Positive" if word in toy.GOOD else "NEGATIVE")
    for place in PLACES
    for word in toy.GOOD + toy.BAD
]
SPACES = "--mr-ids space-injection"
_REPORTS = {}


@pytest.fixture
def augment(run, check, tmp_path_factory):
    """Export from a sentiment run in `out`, which is blocked on space-injection alone. The run is made once."""
    if not _REPORTS:
        toy.write_model("new", toy.SPACE_SENSITIVE)
        toy.write_csv("must.csv", [("A café so charming.", "positive")])
        check("--must-pass must.csv --mr-ids space-injection capitalization", 1, task="sentiment")
        _REPORTS["blocked"] = shutil.copytree("out", tmp_path_factory.mktemp("blocked") / "out")
    shutil.copytree(_REPORTS["blocked"], "out", dirs_exist_ok=True)
    toy.write_csv("train.csv", TRAIN)

    def call(flags="", code=None, data="train.csv", output="more.jsonl"):
        return run(f"alteron augment {data} --report-dir out --output {output} {flags}", code)

    return call


def read(path="more.jsonl"):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def declare(**relations):
    Path("mrs").mkdir()
    Path("mrs/registry.yaml").write_text(json.dumps({"relations": relations}))


def test_exports_the_failed_relation_in_the_users_own_terms(augment):
    toy.write_csv("train.csv", [(label, text) for text, label in TRAIN], ("Stars", "Review"))
    flags = "--label-column Stars"
    result = augment(flags, 0)
    rows = read()
    assert f"{len(rows)} examples from 50 training rows" in result.err
    assert list(rows[0]) == ["Review", "Stars", "mr_id", "origin", "export_id"]
    assert 2 * len(TRAIN) < len({row["Review"] for row in rows}) == len(rows) <= 3 * len(TRAIN)
    for row in rows:
        text, label = TRAIN[int(row["origin"].removeprefix("train, line ")) - 2]
        assert (row["Stars"], row["mr_id"]) == (label, "space-injection")
        assert row["Review"] != text
        assert row["Review"].replace(" ", "") == text.replace(" ", "")

    first = Path("more.jsonl").read_bytes()
    augment(f"{flags} --seed 43", 0)
    assert Path("more.jsonl").read_bytes() == first
    augment(f"{flags} --seed 7 --rounds 1", 0)
    assert len(read()) == len(TRAIN)
    assert not {row["Review"] for row in read()} <= {row["Review"] for row in rows}


@pytest.mark.parametrize(("negative", "positive"), [(0, 1), ("0", "1"), (False, True)])
def test_a_flipped_label_keeps_its_spelling_and_its_type(augment, negative, positive):
    declare(denied={"template": "It is false that {text}", "expectation": "label-flips"})
    spelled = {"Positive": positive, "NEGATIVE": negative}
    write_jsonl("train.jsonl", [{"Text": text, "Label": spelled[label]} for text, label in TRAIN])
    augment("--mr-ids denied --labels 0=negative 1=positive", 0, "train.jsonl")
    assert len(read()) == len(TRAIN)
    for row in read():
        assert repr(row["Label"]) == repr(negative if any(word in row["Text"] for word in toy.GOOD) else positive)


def test_undetermined_labels_are_left_out_and_counted(augment):
    declare(
        denied={"template": "It is false that {text}", "expectation": "label-flips"},
        hedged={"template": "Perhaps {text}", "expectation": "not-stronger"},
    )
    toy.write_csv("three.csv", [*TRAIN, ("The door is blue.", "neutral")])
    result = augment("--mr-ids denied hedged", 0, "three.csv")
    assert "51 (denied does not determine the new label), 50 (hedged does not" in result.err
    assert "The gate has no class neutral" in result.err
    assert [(row["text"], row["label"]) for row in read()] == [("Perhaps The door is blue.", "neutral")]
    augment("--mr-ids denied", data="three.csv", output="none.csv").failed_with("No example could be made")
    assert not Path("none.csv").exists()

    # The opposite of one star may be four or five.
    toy.write_csv("stars.csv", [("A poor bed.", 1), ("A good bed.", 4), ("A great bed.", 5)])
    augment("--mr-ids denied --labels 1=negative 4=positive 5=positive", 0, "stars.csv")
    assert {row["text"][17:]: row["label"] for row in read()} == {"A good bed.": 1, "A great bed.": 1}


def test_nothing_of_the_gates_is_used_or_written(augment):
    declare(moved={"swap": {"lobby": "film"}})
    gates = [
        toy.REVIEWS[0][0],
        "  " + toy.REVIEWS[1][0].upper().replace(".", " ."),
        toy.REVIEWS[2][0].replace("T", "\uff34").replace(" ", "\xa0\u200b"),
        unicodedata.normalize("NFD", "A café so charming."),
        toy.read_csv("out/corpus/space-injection.csv")[0]["followup_text"],
    ]
    toy.write_csv("train.csv", [*TRAIN, *((text, "Positive") for text in gates)])
    result = augment("--mr-ids moved space-injection", 0)
    assert "5 of 55 rows are in the gate's corpus, and are left out" in result.err
    assert "10 (in the gate's corpus)" in result.err
    assert {row["mr_id"] for row in read()} == {"space-injection"}
    assert {row["origin"] for row in read()} == {f"train, line {number}" for number in range(2, 52)}

    for data in "reviews.csv", "reviews.csv train.csv", "out/corpus/sources.csv":
        augment(data=data, output="no.csv").failed_with("would pass by memory", "keep the gate's examples out")
    assert not Path("no.csv").exists()


def test_an_export_that_was_appended_is_not_edited_again(augment):
    augment("--rounds 1", 0)
    earlier = read()
    write_jsonl("both.jsonl", [*({"text": text, "label": label} for text, label in TRAIN), *earlier])
    result = augment("--rounds 2", 0, "both.jsonl", "again.jsonl")
    assert "50 (from an earlier export)" in result.err
    assert {row["text"] for row in read("again.jsonl")}.isdisjoint(row["text"] for row in earlier)
    augment(data="more.jsonl", output="again.jsonl").failed_with("every row is from an earlier export")


def test_csv_says_which_texts_it_escapes_and_never_changes_a_label(augment):
    rows = [("=SUM(1) looked lovely", "+1"), ('two\nlines, "quoted"\u2028here', "-1")]
    toy.write_csv("odd.csv", rows)
    flags = "--labels -1=negative +1=positive --rounds 1"
    assert "apostrophe" not in augment(flags, 0, "odd.csv").err
    assert "In 1 rows a text starts like a formula" in augment(flags, 0, "odd.csv", "more.csv").err
    exact = {str(row["label"]): row["text"] for row in read()}
    assert {label: text.replace(" ", "") for label, text in exact.items()} == {
        label: text.replace(" ", "") for text, label in rows
    }
    assert {row["label"]: row["text"] for row in toy.read_csv("more.csv")} == exact | {"+1": "'" + exact["+1"]}

    toy.write_csv("signs.csv", [("lovely view", "+"), ("nasty smell", "negative")])
    augment(data="signs.csv", output="more.csv").failed_with("'+' as a formula", ".jsonl")


@pytest.mark.parametrize("output", ["more.csv", "more.jsonl"])
def test_only_an_untouched_export_is_replaced(augment, output):
    augment("--rounds 1", 0, output=output)
    augment("--rounds 2", 0, output=output)
    export = Path(output).read_bytes()
    corrected, pruned = export.replace(b"Positive", b"NEGATIVE", 1), b"".join(export.splitlines(keepends=True)[:-1])
    for content in corrected, pruned, b"", b"\xff[", b"[1]\n":
        Path(output).write_bytes(content)
        augment(output=output).failed_with("would be overwritten")
        assert Path(output).read_bytes() == content


def test_refuses_to_write_among_the_inputs(augment):
    before = toy.contents(".")
    augment(output="out/../train.csv").failed_with("would change the training data")
    augment(output="reviews.csv").failed_with("would be overwritten")
    augment(output="out/corpus/more.csv").failed_with("the gate's own data")
    augment(output="more.txt").failed_with(".jsonl or .csv")
    assert toy.contents(".") == before


def test_finds_the_pipelines_report_and_keeps_out_of_its_sources(augment, run):
    Path("dvc.yaml").touch()
    shutil.move("out/corpus", "data/corpus")
    shutil.move("out", "reports/release-full")
    line = "alteron augment train.csv --profile release-full --output"
    run(f"{line} data/sources/more.csv").failed_with("the gate's own data")
    run(f"{line} data/more.csv", 0)


def test_says_when_there_is_no_relation_to_mend(check, run):
    toy.write_csv("train.csv", TRAIN)
    line = "alteron augment train.csv --report-dir out --output more.jsonl"
    check(SPACES, 0)
    run(line).failed_with("No relation failed", "--mr-ids")
    toy.write_model("new", toy.ROBUST + ".replace('superb', '')")
    check(SPACES, 1)
    run(line).failed_with("failed only guards (accuracy", "no relation can mend")
    run(f"{line} {SPACES}", 0)


def test_a_relation_that_fails_only_on_a_slice_counts(check, run):
    toy.write_csv("train.csv", TRAIN)
    toy.write_model("new", toy.SPACE_SENSITIVE)
    Path("alteron.yaml").write_text("regression_threshold: 0.3\n")
    check(SPACES, 0)
    summary = toy.read_json("out/ci_summary.json")
    assert not summary["relations"][0]["flagged"]
    assert "warning" in {row["status"] for row in summary["slices"]}
    run("alteron augment train.csv --report-dir out --output more.jsonl", 0)
    assert {row["mr_id"] for row in read()} == {"space-injection"}


def test_nli_leaves_out_shared_premises_and_negated_contradictions(check, run):
    header = "sentence1", "sentence2", "gold_label"
    gates = [(text, "It was fine.", "entailment" if label == "positive" else "neutral") for text, label in toy.REVIEWS]
    toy.write_csv("pairs.csv", [*gates, ("A cat sits.", "It was not.", "contradiction")], header)
    guess = "'entailment' if any(word in pair['premise'].replace(' ', '') for word in GOOD) else 'neutral'"
    for folder in "old", "new":
        toy.write_model(folder, predict=f"[{{'label': {guess}, 'score': 0.9}} for pair in texts]")
    check(SPACES, 0, "pairs.csv", "nli")

    shared = toy.REVIEWS[0][0].lower(), "The film is wonderful.", "entailment"
    toy.write_csv("train.csv", [*toy.VARIED_PAIRS[:3], shared], header)
    result = run("alteron augment train.csv --report-dir out --output more.jsonl --mr-ids hypothesis-negation", 0)
    assert "1 of 4 rows share a first text with the gate's corpus" in result.err
    assert "1 (hypothesis-negation does not determine the new label)" in result.err
    assert [tuple(map(row.get, header)) for row in read()] == [
        (toy.VARIED_PAIRS[0][0], "The man is not playing an instrument.", "contradiction")
    ]


@pytest.mark.parametrize(("gated", "trained"), [("title text", "text"), ("text", "title text"), ("text", "text title")])
def test_the_gates_rows_are_known_when_other_columns_were_joined(run, check, gated, trained):
    toy.write_model("new", toy.SPACE_SENSITIVE)
    rows = [(f"Review {at}", text, label) for at, (text, label) in enumerate(toy.REVIEWS)]
    toy.write_csv("reviews.csv", rows, ("title", "text", "label"))
    out = check(f"--text-column {gated} {SPACES}", 1).out
    assert f"augment TRAINING_FILE --report-dir out --text-column {gated} " in out
    result = run(f"alteron augment reviews.csv --report-dir out --output more.jsonl --text-column {trained}")
    result.failed_with("200 of 200 rows are in the gate's corpus")
