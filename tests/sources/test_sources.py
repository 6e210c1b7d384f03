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
        CLEAN.replace(",", ";").replace("Dull;", "Dull,"),
        CLEAN.replace(",", "\t").replace("Dull\t", "Dull,"),
        "sep=|\n" + CLEAN.replace(",", "|").replace("Dull|", "Dull,"),
        'label, text\npositive, A fine film.\nnegative, "Dull, and ""long"".\nVery long."\nnegative, NA\n',
        CLEAN.replace("text,label", "Review Text,Sentiment"),
        "My reviews\n" + CLEAN,
        '"Best" reviews, March\nExported by,Ada\n,\n\n' + CLEAN,
        "Reviews, March\n" + CLEAN.replace(",", "\t").replace("Dull\t", "Dull,"),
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
        ("words,label\nGood,a\n", "no text column. Found: words, label. Name one with --text-column."),
        ("text,label,label\nGood,a,b\n", "two columns are named 'label'"),
        ("tweet,body,label\nGood,Fine,a\n", "the text could be in any of body, tweet. Choose with --text-column."),
        ("Good,a\nBad,b\n", "pass --no-header"),
        (CLEAN + CLEAN, "line 6: this is a header"),
        ("Good,positive\n" + CLEAN, "Remove any lines above a header"),
        ("Reviews\nopinion,mood\nGood,a\n", "no text column. Found: opinion, mood."),
        ("text,label\nGood, fine,a\n", "line 2: 3 cells"),
        ('text,label\nGood,a\n"Bad,b\nWorse,b\n', "line 3: not valid CSV"),
        ("text,label\ncafé,a\n".encode("cp1252"), "--encoding cp1252"),
        (CLEAN.encode("utf-16"), "--encoding utf-16"),
        (CLEAN.encode("utf-16-le"), "NUL bytes"),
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
    run("alteron corpus generate --topic-source films/eval.csv books/eval.csv --mr-ids generic --output-dir corpus", 0)
    rows = {(row["input_id"], row["dataset"]) for row in toy.read_csv("corpus/sources.csv")}
    assert rows == {("films/eval:1", "films/eval"), ("books/eval:1", "books/eval")}


def test_the_column_with_the_role_s_own_name_wins_aloud(generate):
    result = generate("text,category,label\nGood,film,a\nBad,book,b\n")
    assert "using the column 'label', and not category" in result.err
    assert sources() == {("Good", "a"), ("Bad", "b")}


@pytest.mark.parametrize("labels", ["aba", "312"])
def test_a_file_without_a_header_keeps_its_first_row(generate, labels):
    data = "{},Rain,It pours.\n{},Goal,\n{},Sun,It shines.\n".format(*labels)
    columns = "--label-column 1 --text-column 2 3"
    generate(data, columns).failed_with("--no-header")
    generate(data, "--no-header").failed_with("2 ('Rain')", "--text-column")
    assert generate(data, f"--no-header {columns}").code == 0
    assert sources() == set(zip(["Rain It pours.", "Goal", "Sun It shines."], labels, strict=True))


def test_a_header_is_never_taken_for_an_example(generate):
    columns = "--text-column 1 --label-column 2"
    generate(CLEAN, f"--no-header {columns}").failed_with("Leave out --no-header")
    generate("Good,positive\n" + CLEAN, columns).failed_with("line 2: this is a header")
    generate("Good,4\nBad,0\ntweet,polarity\n", f"--no-header {columns}").failed_with("line 3: this is a header")
    assert "line 3: only this row" in generate("Good,4\nBad,0\nopinion,mood\n", f"--no-header {columns}").err


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_an_encoding_can_be_named(generate, encoding):
    data = "text\tlabel\r\nA café’s charm\ta\r\nBad\tb\r\n".encode(encoding.replace("utf-8", "utf-8-sig"))
    assert generate(data, f"--encoding {encoding}").code == 0
    assert sources() == {("A café’s charm", "a"), ("Bad", "b")}


def test_labels_that_tools_write_for_a_number_or_a_gap(generate):
    data = "text,label\nGood,1.000e+00\nFine,\uff11\nBad,0\nOdd,NaN\nLost,#N/A\nHm,NA\n"
    assert "pass --labels na=-" in generate(data).err
    assert sources() == {("Good", "1"), ("Fine", "1"), ("Bad", "0"), ("Hm", "na")}
    assert "3 (no label)" in generate(data, "--labels na=-").err


def test_an_unknown_encoding_is_named(generate):
    generate(CLEAN, "--encoding ansi-ish").failed_with("unknown encoding 'ansi-ish'")


def test_minus_one_is_a_class_once_renamed_and_in_the_must_pass_file_too(generate):
    data = "text,label\nGood,1.0\nSo-so,Meh\nBad,-1.0\n"
    assert "--labels -1=negative" in generate(data).err
    assert sources() == {("Good", "1"), ("So-so", "meh")}
    toy.write_csv("incidents.csv", [("Awful", -1)])
    assert generate(data, "--must-pass incidents.csv --labels -1=negative MEH=Neutral 7=other").code == 0
    assert sources() == {("Good", "1"), ("So-so", "neutral"), ("Bad", "negative")}
    assert [row["label"] for row in toy.read_csv("corpus/must_pass.csv")] == ["negative"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("regression_threshold:\xa00.05\nprofiles: {}\n", "holds no-break spaces"),
        ("regression_threshold:\n", "regression_threshold: this key has no value"),
    ],
)
def test_a_config_as_people_paste_it_is_refused_with_the_cause(generate, config, message):
    Path("alteron.yaml").write_text(config, "utf-8")
    generate(CLEAN).failed_with("alteron.yaml", message)
