from pathlib import Path

import pytest

import toy

CLEAN = 'text,label\nA fine film.,positive\n"Dull, and ""long"".\nVery long.",negative\nNA,negative\n'


@pytest.fixture
def generate(run):
    def call(data, flags="", source="--topic-source"):
        Path("data.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return run(f"alteron corpus generate {source} data.csv --mr-ids capitalization --output-dir corpus {flags}")

    return call


def sources():
    return {(row["text"], row["label"]) for row in toy.read_csv("corpus/sources.csv")}


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "\n" + CLEAN.replace("NA,", "\n,\nNA,") + "\n\n",
        CLEAN.replace("text,label", " Text , LABEL"),
        CLEAN.replace("positive", " Positive "),
        CLEAN.replace("positive", "positive,,"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_corpus(generate, saved):
    generate(CLEAN)
    assert sources() == {
        ("A fine film.", "positive"),
        ('Dull, and "long".\nVery long.', "negative"),
        ("NA", "negative"),
    }
    clean = toy.contents("corpus")
    assert generate(saved).code == 0
    assert toy.contents("corpus") == clean


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no rows"),
        ("text,label\n", "no rows"),
        ("id,text,stars\n1,Good,5\n", "no label column. Found: id, text, stars. Name one with --label-column."),
        ("body,label\nGood,a\n", "no text column. Found: body, label. Name one with --text-column."),
        ("text,label,label\nGood,a,b\n", "two columns are named 'label'"),
        ("text;label\nGood, fine;a\n", "separated by semicolons"),
        ("My reviews\n" + CLEAN, "Remove any lines above the header"),
        ("My reviews,\n" + CLEAN, "If that is a title above the header, remove it."),
        ("text,label\nGood, fine,a\n", "line 2: 3 cells"),
        ('text,label\nGood,a\n"Bad,b\nWorse,b\n', "line 3: not valid CSV"),
        ("text,label\ncafé,a\n".encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("text,label\nGood,a\nFine,a\nOdd,-1\n", "every usable row is labelled 'a'. Rows dropped: 1 (no label)"),
        ("id,text,label\n7,Good,a\n8,Odd,a\n7,Bad,b\n", "duplicate id '7' on lines 2 and 4"),
        pytest.param(f"text,label\n{'x' * 500_001},a\n", "line 2: a text of 500,001 characters", id="too long"),
    ],
)
def test_bad_files_exit_2_with_the_cause(generate, data, message):
    generate(data).failed_with("data.csv", message)
    assert not Path("corpus").exists()


def test_columns_are_named_or_numbered_from_1(generate):
    assert generate("a,b,c\nx,Good,yes\ny,Bad,no\n", "--text-column b --label-column 3").code == 0
    assert sources() == {("Good", "yes"), ("Bad", "no")}


def test_nli_takes_two_text_columns(generate):
    data = "h,p,label\nIt moves.,A dog runs.,entailment\nIt sleeps.,A dog runs.,contradiction\n"
    generate(data, "--text-column p", "--nli-source").failed_with("takes 2 (premise, then hypothesis)")
    assert generate(data, "--text-column p h", "--nli-source").code == 0
    rows = {(row["text"], row["text_pair"]) for row in toy.read_csv("corpus/sources.csv")}
    assert rows == {("A dog runs.", "It moves."), ("A dog runs.", "It sleeps.")}


def test_dropped_rows_are_counted_aloud_and_logged(generate):
    result = generate("text,label\nGood,a\nBad,b\nGood,a\nOdd,a\nOdd,b\nWho knows,-\n ,a\n")
    assert "1 (no label), 1 (empty text), 1 (repeat of an earlier row), 2 (same text with conflicting" in result.err
    assert sources() == {("Good", "a"), ("Bad", "b")}
    logged = [row["text"] for row in toy.read_csv("corpus/rejection_log.csv") if row["step"] == "read"]
    assert logged == ["Who knows", " ", "Good", "Odd", "Odd"]


def test_files_are_pooled_with_their_names_as_data_sets(run):
    toy.write_csv("films/eval.csv", [(1, "Good", "a")], ("id", "text", "label"))
    toy.write_csv("books/eval.csv", [(1, "Bad", "b")], ("id", "text", "label"))
    run("alteron corpus generate --topic-source films/eval.csv books/eval.csv --output-dir corpus", 0)
    rows = {(row["input_id"], row["dataset"]) for row in toy.read_csv("corpus/sources.csv")}
    assert rows == {("films/eval:1", "films/eval"), ("books/eval:1", "books/eval")}
