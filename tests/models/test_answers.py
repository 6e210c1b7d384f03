import json
import runpy
from pathlib import Path

import pytest

import toy
from alteron.errors import AlteronError
from alteron.models import answers

AWKWARD = ["=1+1 was superb", "'=1+1 was superb", "- dreadful", "NA", 'a "superb",\nfilm', "caf\u00e9\u2028 awful"]


def read(path):
    if str(path).endswith(".csv"):
        return toy.read_csv(path)
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write(path, rows):
    if str(path).endswith(".csv"):
        return toy.write_csv(path, [row.values() for row in rows], rows[0])
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(path)


def answered(rows, model="old"):
    answer = runpy.run_path(f"{model}/loader.py")["answer"]
    return [row | answer(row["text"]) for row in rows]


@pytest.fixture
def export(run, inputs):
    def call(output="inputs.jsonl", flags="--topic-source reviews.csv --mr-ids generic"):
        run(f"alteron corpus generate {flags} --output-dir corpus", 0)
        run(f"alteron corpus export --corpus-dir corpus --output {output}", 0)
        return read(output)

    return call


def test_every_distinct_input_is_exported_once(export):
    toy.write_csv("must.csv", [("A superb find.", "positive"), toy.REVIEWS[0]])
    rows = export("sub/inputs.csv", "--topic-source reviews.csv --mr-ids generic --must-pass must.csv")
    relations = toy.read_json("corpus/corpus_manifest.json")["relations"]
    followups = {row["followup_text"] for mr_id in relations for row in toy.read_csv(f"corpus/{mr_id}.csv")}
    assert sorted(row["text"] for row in rows) == sorted({"A superb find.", *dict(toy.REVIEWS), *followups})
    assert len({row["id"] for row in rows}) == len(rows)
    assert all(row["id"].startswith("in_") for row in rows)  # so that no spreadsheet sees a number


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_pairs_are_exported_and_matched_by_both_texts(export, suffix):
    toy.write_csv("pairs.csv", toy.VARIED_PAIRS, ("premise", "hypothesis", "label"))
    rows = export(f"inputs.{suffix}", "--nli-source pairs.csv --mr-ids generic")
    assert list(rows[0]) == ["id", "premise", "hypothesis"]
    given = {(row["premise"], row["hypothesis"]): f"class{at}" for at, row in enumerate(rows)}
    file = write(f"a.{suffix}", [{"premise": p, "hypothesis": h, "label": label} for (p, h), label in given.items()])
    assert {texts: answer.label for texts, answer in answers.load(file, toy.TOPIC).predict(list(given), None)} == given


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize("kept", [("id",), ("text",), ("id", "text")])
def test_awkward_texts_find_their_own_answers(export, capsys, suffix, kept):
    write("odd.jsonl", [{"text": text, "label": "ab"[at % 2]} for at, text in enumerate(AWKWARD)])
    exact = export(flags="--topic-source odd.jsonl --mr-ids generic")
    rows = export(f"inputs.{suffix}", "--topic-source odd.jsonl --mr-ids generic")
    assert {row["text"] for row in exact} >= set(AWKWARD)
    assert any(row["text"].startswith(("=", "-")) for row in rows) == (suffix == "jsonl")
    file = write(f"a.{suffix}", [{key: row[key] for key in kept} | {"label": row["id"]} for row in reversed(rows)])
    found = answers.load(file, toy.TOPIC).predict([(row["text"],) for row in exact], None)
    assert {text: answer.label for (text,), answer in found} == {row["text"]: row["id"] for row in exact}
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("output", ["inputs.csv", "inputs.jsonl"])
def test_only_an_untouched_export_is_overwritten(run, export, output):
    first = export(output, "--topic-source reviews.csv --mr-ids generic --seed 1")
    rows = export(output)
    assert rows != first
    one_answered = [{**row, "label": "" if at else "positive"} for at, row in enumerate(rows)]
    for own in answered(rows), one_answered, [{"id": "1", "text": "mine"}], [{"name": "mine"}]:
        before = write(output, own).read_bytes()
        run(f"alteron corpus export --corpus-dir corpus --output {output}").failed_with("would be overwritten")
        assert Path(output).read_bytes() == before
    run("alteron corpus export --corpus-dir corpus --output inputs.xlsx").failed_with(".jsonl or .csv")


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_check_gives_the_report_of_the_live_models(export, check, suffix):
    toy.write_model("new", toy.CASE_SENSITIVE)
    check(code=1)
    live = toy.contents("out")
    rows = export(f"inputs.{suffix}")
    for model in "old", "new":
        write(f"{model}.{suffix}", answered(rows, model))
    check(code=1, baseline=f"old.{suffix}", candidate=f"new.{suffix}")
    tables = [name for name in live if name.endswith(".csv")]
    assert "regression_report.csv" in tables
    assert [name for name in tables if Path("out", name).read_bytes() != live[name]] == []


def test_a_folder_of_answers_serves_snapshots_and_ci(run, ci):
    toy.write_model("new", toy.CASE_SENSITIVE)
    ci(code=1)
    live = Path("out/regression_report.csv").read_bytes()
    run("alteron corpus export --corpus-dir corpus --output inputs.csv", 0)
    for model in "old", "new":
        write(f"{model}/answers.csv", answered(read("inputs.csv"), model))
        Path(model, "loader.py").unlink()
        Path(model, "model.yaml").write_text("predictions: answers.csv\n")
    run(
        "alteron snapshot baseline --no-search --model-dir old --model-version v1 --corpus-dir corpus "
        "--output-dir base",
        0,
    )
    ci(code=1)
    assert Path("out/regression_report.csv").read_bytes() == live


def test_answers_for_another_seed_give_no_verdict(export, check):
    write("new.csv", answered(export()))
    check(code=0, candidate="new.csv")
    check("--seed 7", candidate="new.csv").failed_with("new.csv: no answer for", "Export again")
    assert not Path("out/ci_summary.json").exists()


def test_missing_answers_are_counted(tmp_path):
    backend = answers.load(write(tmp_path / "a.csv", [{"text": "fine", "label": "a"}]), toy.TOPIC)
    with pytest.raises(AlteronError, match="no answer for 2 of the 3 inputs asked for, such as 'Fine'"):
        list(backend.predict([("fine",), ("Fine",), ("fine ",)], None))


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ({" Label": "good", "Score": 0.75, "note": "x"}, ("good", 0.75)),
        ({"label": "good"}, ("good", None)),
        ({"label": 0, "score": 0}, ("0", 0)),
        ({"good": 0.75, "bad": 0.25}, ("good", 0.75)),
        ({"good": 0.5, "bad": 0.5}, ("bad", 0.5)),
        ({"scores": {"bad": 0.25, "good": 0.75}}, ("good", 0.75)),
        ({"score": {"bad": 0.25, "good": 0.75}}, ("good", 0.75)),
    ],
)
def test_the_forms_of_an_answer(tmp_path, suffix, added, expected):
    if suffix == "csv":
        added = {name: json.dumps(value) if isinstance(value, dict) else value for name, value in added.items()}
    file = write(tmp_path / f"a.{suffix}", [{"text": "fine", **added}] * 2)
    [(_, answer)] = answers.load(file, toy.TOPIC).predict([("fine",)], None)
    assert (answer.label, answer.score) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\na,x\nb,x\na,y", "lines 2 and 4 give one input different answers"),
        ("text,label,score\na,x,0.9\na,x,0.6", "lines 2 and 3 give one input different answers"),
        ("text,label\na,x\nb, ", "line 3: the label is empty"),
        ("text,label,score\na,x,0.9\nb,x,", "line 2 has a score, but line 3 has none"),
        ("text,label,score\na,x,93", "line 2: score is '93'"),
        ("text,label,score\na,x,nan", "line 2: score is 'nan'"),
        ('text,label,score\na,x,"0,9"', "line 2: score is '0,9'"),
        ("text,x,y\na,0.5,-2", "line 2: y is '-2'"),
        ("id,label\n1.23457E+15,x", "line 2: '1.23457E+15' is not an id"),
        ("id,text,label\n,,x", "line 2: neither an id nor a text"),
        ("id,text\n1,a", "no answers. Found: id, text"),
        ("text,score\na,0.9", "no `label` column"),
        ("text,prediction\na,1", "Call the answer `label`"),
        ("text,prediction,score\na,1,0.9", "Call the answer `label`"),
        ("body,label\na,x", "no id or text column. Found: body, label"),
        ("text,label,Label\na,x,y", "two columns are named 'label'"),
    ],
)
def test_a_bad_file_of_answers_names_the_cause(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(AlteronError) as raised:
        answers.load(tmp_path / "a.csv", toy.TOPIC)
    assert message in str(raised.value)


def test_a_text_that_was_tidied_on_the_way_is_refused(export, check):
    write("new.jsonl", answered([row | {"text": row["text"].lower()} for row in export()]))
    check(candidate="new.jsonl").failed_with("the text is not the exported one")


def test_a_file_that_lacks_an_input_outside_the_sample_is_refused(export, check):
    Path("alteron.yaml").write_text("profiles: {pr-fast: {sample_size: 40}}")
    write("answers.jsonl", answered(export())[:-1])
    check("--mr-ids generic", candidate="answers.jsonl").failed_with("no answer for 1 of the")


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_texts_with_any_whitespace_come_back_as_they_went(export, check, suffix):
    relations = "--mr-ids whitespace invisible-characters capitalization"
    rows = export(f"inputs.{suffix}", f"--topic-source reviews.csv {relations}")
    check(relations, 0, candidate=write(f"answers.{suffix}", answered(rows)))


def test_a_model_yaml_beside_the_file_applies_to_it(export, check):
    Path("v2").mkdir()
    write("v2/answers.csv", [row | {"label": row["label"][0]} for row in answered(export())])
    Path("v2/model.yaml").write_text("labels: {N: negative, P: positive, X: positive}")
    assert "it has no label 'x'" in check("", 0, candidate="v2/answers.csv").err


def test_a_prediction_and_a_confidence_are_not_two_classes(export, check):
    write("answers.csv", [{"id": row["id"], "prediction": 1, "confidence": 0.8} for row in export()])
    check(candidate="answers.csv").failed_with("Call the answer `label`")
