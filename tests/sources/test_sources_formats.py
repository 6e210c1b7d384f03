"""Every format gives the sources that the same CSV file gives, or says why not."""

import json
import tracemalloc
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import toy
from alteron.config.params import CorpusParams
from alteron.errors import AlteronError
from alteron.run.layout import source_files
from alteron.sources import rows
from alteron.sources.pool import read_sources

TEXTS = ['Dull, and "long".\nVery long.', "NA", "null", "A café\tof note", "Who knows"]
FRAME = pd.DataFrame({"id": [1.0, 2.0, 3.0, 4.0, 5.0], "text": TEXTS, "label": [0, 1, 0, 1, None]})
EXPECTED = list(zip("1234", TEXTS, "0101", strict=False))
WRITERS = {
    "data.csv": lambda frame, path: frame.astype({"id": int}).to_csv(path, index=False),
    "data.tsv": lambda frame, path: frame.astype({"id": int}).to_csv(path, index=False, sep="\t"),
    "data.txt": lambda frame, path: frame.astype({"id": int}).to_csv(path, index=False, sep="\t"),
    "data.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "lines.json": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "records.json": lambda frame, path: frame.to_json(path, orient="records", indent=2),
    "columns.json": lambda frame, path: frame.to_json(path),
    "split.json": lambda frame, path: frame.to_json(path, orient="split"),
    "wrapped.json": lambda frame, path: frame.to_json(path, orient="table"),
    "lists.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("list"))),
    "data.parquet": lambda frame, path: frame.assign(embedding=[[0.5]] * len(frame)).to_parquet(path),
    "data.csv.gz": lambda frame, path: frame.astype({"id": int}).to_csv(path, index=False),
    "data.jsonl.xz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "data.json.bz2": lambda frame, path: frame.to_json(path, orient="records"),
    "data.XLSX": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1, engine="openpyxl"),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(*data, task="topic", **params):
    return read_sources(data, CorpusParams(task=task, **params))


def pairs(pool):
    return [(source.text, source.label) for source in pool.sources]


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def saved(name, frame):
    if name == "frame":
        return frame
    WRITERS[name](frame, Path(name))
    return Path(name)


def write_classes(folder):
    for name, text in {"pos/1.txt": "Good,\r\nvery.\r\n", "pos/2.txt": "NA", "neg/1.txt": "\ufeffBad"}.items():
        write(f"{folder}/{name}", text)
    write(f"{folder}/pos/.DS_Store", "\0")
    return Path(folder)


@pytest.mark.parametrize("name", [*WRITERS, "frame"])
def test_every_format_gives_the_same_sources(name):
    pool = read(saved(name, FRAME))
    assert [(source.input_id, source.text, source.label) for source in pool.sources] == EXPECTED
    assert [(row.source.text, row.reason) for row in pool.dropped] == [("Who knows", "no label")]


@pytest.mark.parametrize("name", ["data.jsonl", "data.parquet", "data.XLSX", "frame"])
def test_booleans_are_1_and_0(name):
    frame = FRAME.assign(label=FRAME["label"].astype("boolean"))
    assert pairs(read(saved(name, frame))) == [(text, label) for _, text, label in EXPECTED]


def test_dataframes_are_pooled_with_their_index_as_id():
    pool = read(FRAME[:2].set_index("id"), FRAME[2:].convert_dtypes())
    assert [source.input_id for source in pool.sources] == ["data-1:1", "data-1:2", "data-2:3", "data-2:4"]


@pytest.mark.parametrize("name", [*WRITERS, "frame"])
def test_the_limit_on_rows_holds(name, monkeypatch):
    data = saved(name, FRAME)
    monkeypatch.setattr(rows, "MAX_ROWS", 5)
    read(data)
    monkeypatch.setattr(rows, "MAX_ROWS", 4)
    with pytest.raises(AlteronError, match="more than 4 rows"):
        read(data)


@pytest.mark.parametrize("name", ["data.csv", "data.tsv", "data.jsonl", "records.json", "data.parquet", "frame"])
def test_a_long_review_is_read_and_a_longer_one_refused(name):
    review = 'So "good". ' * 20_000
    assert read(saved(name, FRAME.replace("NA", review))).sources[1].text == review
    with pytest.raises(AlteronError, match="660,000 characters; the limit is 500,000"):
        read(saved(name, FRAME.replace("NA", review * 3)))


def refused_in_little_memory(path, phrase):
    """Assert that a text of 90 MB is refused in less memory than it would fill."""
    tracemalloc.start()
    try:
        with pytest.raises(AlteronError, match=f"{phrase} of more than 10,000,000 characters; the limit is 500,000"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 80_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "start", "repeated", "phrase"),
    [
        ("data.csv", "", "x", "line 1: a line"),
        ("data.csv", "text,label\n" + "Good,a\n" * 300, "x,", "line 302: a line"),
        ("data.csv", 'text,label\nGood,a\n"Bad', "x" * 997 + ",b\n", "line 3: a row"),
        ("data.tsv", "text\tlabel\n", "x", "line 2: a line"),
        ("data.jsonl", '{"text": "', "x", "line 1: a line"),
        ("data.jsonl", '{"text": "Good"}\n{"text": "', "x", "line 2: a line"),
        ("data.json", '[\n{"text": "', 'So \\"good\\" \\\\', "line 2: a text"),
        ("classes/b/2.txt", "", "x" * 999 + "\n", "2.txt: a text"),
    ],
    ids=["csv", "late in a csv", "open quote", "tsv", "jsonl", "later in jsonl", "json", "folder"],
)
def test_a_huge_text_is_refused_without_being_read(name, start, repeated, phrase):
    for other in "classes/a/1.txt", "classes/b/1.txt":
        write(other, "Good")
    path = write(name, start + repeated * (90_000_000 // len(repeated)))
    refused_in_little_memory(Path(path.parts[0]), phrase)
    path.unlink()


def test_a_huge_text_is_refused_without_being_unpacked():
    huge = "x" * 90_000_000
    pd.DataFrame({"text": [huge, "Good"], "label": [0, 1]}).to_parquet("data.parquet")
    refused_in_little_memory(Path("data.parquet"), "column 'text': a text")
    with zipfile.ZipFile(saved("data.XLSX", FRAME)) as small, zipfile.ZipFile("big.xlsx", "w") as big:
        for name in small.namelist():
            big.writestr(name, small.read(name).replace(b"Who knows", huge.encode()), zipfile.ZIP_DEFLATED, 1)
    refused_in_little_memory(Path("big.xlsx"), "big.xlsx: a text")


def test_a_label_with_a_stray_full_stop_gets_a_warning(capsys):
    read(write("data.csv", "text,label\nGood,a\nBad,b\nDull,b.\nFar,u.s.\n"))
    assert capsys.readouterr().err.splitlines() == [
        "data.csv: text from 'text', label from 'label'.",
        "The labels 'b.' and 'b' count as two classes. To join them, pass --labels b.=b",
    ]


@pytest.mark.parametrize(
    ("usual", "rare", "warns"),
    [("sci tech", "sci-tech", True), ("sports", "sport", True), ("relevant", "irrelevant", False), ("c++", "c", False)],
)
def test_other_spellings_of_a_label_get_a_warning(capsys, usual, rare, warns):
    read(write("data.csv", f"text,label\nGood,{usual}\nBad,{usual}\nDull,{rare}\n"))
    assert (f"{rare}={usual}" in capsys.readouterr().err) == warns


@pytest.mark.parametrize("name", ["data.csv", "lists.json"])
def test_the_limit_on_a_row_is_not_one_on_the_file(name):
    texts = [f'{number} "\\' + "x" * 400_000 for number in range(55)]
    frame = pd.DataFrame({"id": range(55), "text": texts, "label": [0, 1, 1, 0, 1] * 11})
    assert [source.text for source in read(saved(name, frame)).sources] == texts


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"Go" he said.', "Bad"], None),
        (['"It never ends', "Bad"], None),
        (['"Fine."', 'A 5" disc'], None),
        (['"So ""good""."', "Bad"], ['So "good".', "Bad"]),
        (['"Good"', '"Bad"'], ["Good", "Bad"]),
        (['"Good, very"', "Bad"], ["Good, very", "Bad"]),
    ],
)
def test_quotes_in_a_tsv_are_text_or_syntax_as_the_file_shows(cells, texts):
    pool = read(write("data.tsv", "text\tlabel\n{}\ta\n{}\tb\n".format(*cells)))
    assert [source.text for source in pool.sources] == (texts or cells)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("data.tsv", 'text\tlabel\n"Fine."\ta\nBad\tb\n', "line 2: cannot tell whether the quotes"),
        ("data.tsv", 'text\tlabel\n"Fine\ta\nBad"\tb\n', "line 2: cannot tell whether the quotes"),
        ("data.tsv", 'text\tlabel\n"A ""b"""\ta\n"Cut\tb\n', "line 3: cannot tell whether the quotes"),
        ("data.tsv", 'text\tlabel\n"Go" now\ta\nCut\n', "line 2: not valid CSV.*\n.*line 3: 1 cells"),
        ("data.jsonl", '{"text": "a", "label": 1}\n\n{"text": "b"\n', "line 3: not valid JSON"),
        ("data.jsonl", '{"text": "a", "label": 1}\n"b"\n', "line 2: expected an object"),
        ("data.jsonl", '{"text": "a", "label": [1, 2]}', "line 1: 'label' holds a list"),
        ("data.jsonl", '{"text": "a", "label": 1, "label": 2}', "'label' is repeated"),
        ("data.jsonl", '{"text": "a \\ud83d", "label": 1}', "half a character"),
        ("data.json", '{"train": [{"text": "a"}], "more": [{"text": "b"}]}', "Name one with --sheet"),
        ("data.json", '{"name": "reviews"}', "expected one list of examples"),
        ("data.json", '[["opinion", "mood"], ["Good", "a"], ["Fine", "a"]]', "no text column. Found: opinion, mood"),
        ("data.json", "[]", "no rows"),
        ("data.json", "", "no rows"),
        ("data.parquet", "text,label\n", "cannot be read as Parquet"),
        ("data.xlsx", "text,label\n", "cannot be read as a workbook"),
        ("data.zip", "", "Unpack it"),
        ("data.csv.gz", "text,label\n", "cannot be unpacked"),
        ("data.spacy", "text,label\n", "cannot be read as spaCy's"),
        ("data.yml", "intents: [greet]\n", "not Rasa's NLU data"),
        ("data.parquet", "version https://git-lfs.github.com/spec/v1\nsize 12\n", "git lfs pull"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(name, text, message):
    with pytest.raises(AlteronError, match=f"^{name}.*{message}"):
        read(write(name, text))


def test_json_keys_may_differ_from_line_to_line():
    pool = read(write("data.jsonl", '{"text": "a"}\n{"Label": 1, "Text": "b"}\n{"text": "c\u2028d", "label": 0}'))
    assert pairs(pool) == [("b", "1"), ("c\u2028d", "0")]


def test_sheets_that_are_not_read_are_named(capsys):
    with pd.ExcelWriter("data.xlsx") as book:
        FRAME.to_excel(book, sheet_name="Eval")
        FRAME[:1].to_excel(book, sheet_name="Notes")
    assert len(read(Path("data.xlsx")).sources) == 4
    assert (
        "only the first sheet, 'Eval', and not Notes. To read another, name it with --sheet" in capsys.readouterr().err
    )


@pytest.mark.parametrize(("notes", "cause"), [(["Exported in May"], "no text column"), ([], "no rows")])
def test_an_error_names_the_sheet_where_there_are_several(capsys, notes, cause):
    with pd.ExcelWriter("data.xlsx") as book:
        pd.DataFrame({"About": notes}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Eval")
    with pytest.raises(AlteronError, match=f"data.xlsx, sheet 'Notes': {cause}"):
        read(Path("data.xlsx"))
    assert "and not Eval. To read another, name it with --sheet" in capsys.readouterr().err


@pytest.mark.parametrize("sheet", ["eval", "2"])
def test_a_sheet_can_be_named_and_may_have_a_title(sheet):
    with pd.ExcelWriter("data.xlsx") as book:
        FRAME[:1].to_excel(book, sheet_name="Notes")
        FRAME.to_excel(book, sheet_name="Eval", startrow=3, index=False)
        book.sheets["Eval"]["A1"] = "Reviews"
    assert pairs(read(Path("data.xlsx"), sheet=sheet)) == [(text, label) for _, text, label in EXPECTED]
    with pytest.raises(AlteronError, match="unknown sheet 'Evl'"):
        read(Path("data.xlsx"), sheet="Evl")


def test_a_folder_per_class():
    folder = write_classes("reviews/test")
    assert pairs(read(folder, label_column="stars")) == [("Bad", "neg"), ("Good,\nvery.", "pos"), ("NA", "pos")]
    with pytest.raises(AlteronError, match="just above the classes, such as reviews/test"):
        read(folder.parent)
    with pytest.raises(AlteronError, match="nli needs pairs"):
        read(folder, task="nli")
    write("reviews/test/neg/2.txt", "x" * 500_001)
    with pytest.raises(AlteronError, match=r"neg/2\.txt: a text of 500,001"):
        read(folder)


def test_the_pipeline_finds_files_and_folders_of_classes():
    write_classes("data/sources/imdb")
    tables = ["more/books/eval.txt", "more/films/eval.txt", "z.parquet"]
    for name in [*tables, "README.md", "z.parquet.dvc", "incidents.jsonl"]:
        write(f"data/sources/{name}", "")
    found = source_files(Path("data/sources/incidents.jsonl"))
    assert found == [Path("data/sources", name) for name in ["imdb", *tables]]
    write("data/sources/notes.docx", "")
    with pytest.raises(AlteronError, match=r"notes\.docx: not a data file"):
        source_files(None)


def test_the_pipeline_s_own_folder_may_hold_the_classes():
    folder = write_classes("data/sources")
    table = toy.write_csv(folder / "more.csv", [("Fine", "pos")])
    assert source_files(None) == [folder, table]


CARD = """---
dataset_info:
  features:
  - {name: text, dtype: string}
  - {name: label, dtype: {class_label: {names: [neg, pos]}}}
---
"""


@pytest.fixture
def data_set(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    write("films/README.md", CARD)
    toy.write_csv("films/train.csv", [("Seen", 0), ("Known", 1)])
    toy.write_csv("films/test.csv", [("NA", 0), ("Good", 1), ("Hidden", -1)])


@pytest.mark.usefixtures("data_set")
def test_a_data_set_gives_its_evaluation_split_with_class_names(capsys):
    pool = read("hf:films")
    assert pairs(pool) == [("NA", "neg"), ("Good", "pos")]
    assert [row.reason for row in pool.dropped] == ["no label"]
    assert "reading the split 'test'" in capsys.readouterr().err
    assert pairs(read("hf:films:train")) == pairs(read("hf:films:default:train")) == [("Seen", "neg"), ("Known", "pos")]


@pytest.mark.usefixtures("data_set")
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("hf:films", "Name one, as in hf:films:validation"),
        ("hf:films:tset", "unknown split 'tset'. Did you mean 'test'"),
        ("hf:films:other:test", "unknown config 'other'"),
        ("hf:", "write hf:NAME"),
        ("hf:./empty", "cannot be loaded"),
    ],
)
def test_a_data_set_that_is_unclear_is_refused(name, message):
    toy.write_csv("films/validation.csv", [("Fine", 1)])
    Path("empty").mkdir()
    with pytest.raises(AlteronError, match=message):
        read(name)


NUMBERED = {"no_header": True, "text_columns": ("2",), "label_column": "1"}


@pytest.mark.parametrize(
    ("content", "params", "message"),
    [
        ("text,label,\ngood, really,pos\nbad,neg,\n", {}, "line 2: it has cells under unnamed columns"),
        ("1;good, fine\n0;bad, awful\n", NUMBERED, "could be separated by ',' or by ';'"),
        ("\ufefftext,label\ngood,pos\nbad,neg\n" * 2, {}, "line 4: this is a header"),
        ("\ufeff1,café\n0,bad\n", NUMBERED | {"encoding": "cp1252"}, "starts with UTF-8's byte order mark"),
        ('text,label\ngood, "pos"\nbad,neg\n', {}, 'the label "pos" has its quotes'),
    ],
)
def test_a_file_that_could_be_misread_is_refused(content, params, message):
    Path("data.csv").write_text(content, "utf-8")
    with pytest.raises(AlteronError, match=message):
        read(Path("data.csv"), **params)


def test_an_unusual_header_and_notes_in_a_class_are_named(capsys):
    Path("data.csv").write_text("good,pos\nbad,neg\nso so,neu\n")
    read(Path("data.csv"), text_columns=("1",), label_column="2")
    assert "the header is 'good, pos'" in capsys.readouterr().err
    for name in "pos/a.txt", "pos/b.md", "neg/a.txt":
        Path("classes", name).parent.mkdir(parents=True, exist_ok=True)
        Path("classes", name).write_text(name)
    read(Path("classes"))
    assert "not .txt files: pos/b.md" in capsys.readouterr().err
