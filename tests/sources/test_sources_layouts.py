"""Annotation tools' exports and other layouts give the labels that their authors meant."""

import json
from pathlib import Path

import pytest

from alteron.config.params import CorpusParams
from alteron.errors import AlteronError
from alteron.sources.pool import read_sources

CLASSES = [("Good, very", "pos"), ("Bad", "neg")]
SETS = [("Good, very", '["a","b"]'), ("Bad", '["b"]')]
ENTITIES = [("Ada Byron left Paris", '[[0,9,"per"],[15,20,"loc"]]'), ("# Hello", "[]")]
NUMBERED = {"no_header": True, "label_column": "1", "text_columns": ("2",)}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content, task="topic", **params):
    if name.endswith(".jsonl"):
        content = "\n".join(map(json.dumps, content))
    if content is not None:
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return read_sources([Path(name)], CorpusParams(task=task, **params))


def pairs(pool):
    return [(source.text, source.label) for source in pool.sources]


def annotation(*values, **more):
    """One annotator's work in Label Studio."""
    results = [{"from_name": "marks" if "start" in value else "mood", "value": value} for value in values]
    return {"result": results, "was_cancelled": False} | more


def studio(text, *annotations):
    return {"data": {"reviewText": text}, "annotations": annotations, "predictions": [annotation({"choices": ["x"]})]}


RASA = """version: "3.1"
nlu:
- intent: yes
  examples: |
    - [Ada Byron]{"entity": "per", "role": "subject"} left [Paris](loc:city)
- synonym: city
  examples: |
    - town
- intent: no
  examples:
  - text: |
      # Hello
    metadata: {mood: warm}
"""


@pytest.mark.parametrize(
    ("name", "content", "params"),
    [
        (
            "doccano.jsonl",
            [{"text": text, "label": [label]} for text, label in CLASSES] + [{"text": "Hm", "label": []}],
            {},
        ),
        ("doccano.jsonl", [{"id": label, "data": text, "label": [label]} for text, label in CLASSES], {}),
        (
            "spacy.jsonl",
            [{"text": text, "cats": {"POS": label == "pos", "NEG": label == "neg"}} for text, label in CLASSES],
            {},
        ),
        ("spacy.json", [[text, {"cats": {label: 1.0, "other": 0.0}}] for text, label in CLASSES], {}),
        ("prodigy.jsonl", [{"text": text, "accept": [label], "answer": "accept"} for text, label in CLASSES], {}),
        ("studio.json", [studio(text, annotation({"choices": [label]})) for text, label in CLASSES], {}),
        (
            "min.json",
            [
                {"id": 1, "annotator": 1, "annotation_id": 1, "text": text, "sentiment": label}
                for text, label in CLASSES
            ],
            {},
        ),
        ("rasa.json", {"rasa_nlu_data": {"common_examples": [{"text": a, "intent": b} for a, b in CLASSES]}}, {}),
        ("fasttext.txt", "__label__pos Good, very\n\nBad __label__neg\nNo label\n", {}),
        ("fasttext.train", "__label__pos , Good, very\n__label__neg\tBad\n", {}),
        ("splits.json", {"train": [["Seen", "pos"]], "val": [["Tuned", "neg"]], "test": CLASSES}, {}),
        ("splits.json", {"a": [{"text": "Seen"}], "b": [{"text": a, "label": b} for a, b in CLASSES]}, {"sheet": "b"}),
        (
            "nested.jsonl",
            [{"doc": {"Body": a}, "votes": [{"for": b}]} for a, b in CLASSES],
            {"text_columns": ("doc.body",), "label_column": "votes.0.for"},
        ),
        ("spaces.txt", "pos Good, very\nneg Bad\n", NUMBERED | {"separator": "space"}),
        ("carets.txt", "pos^Good, very\nneg^Bad\n", NUMBERED | {"separator": "^"}),
        ("stance.tsv", "Target\tTweet\tStance\nCars\tGood, very\tpos\nBikes\tBad\tneg\n", {}),
    ],
)
def test_classes(name, content, params):
    assert pairs(read(name, content, **params)) == CLASSES


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fasttext.txt", "__label__a __label__b Good, very\n__label__b Bad\n"),
        ("studio.json", [studio(text, annotation({"choices": json.loads(labels)})) for text, labels in SETS]),
        ("studio.csv", 'text,label\n"Good, very","{""choices"": [""a"", ""b""]}"\nBad,b\n'),
        (
            "prodigy.jsonl",
            [
                {"text": text, "label": label, "answer": "accept" if label in labels else "reject"}
                for text, labels in SETS
                for label in "ab"
            ],
        ),
    ],
)
def test_sets_of_labels(name, content):
    assert pairs(read(name, content, "multilabel")) == SETS


TEXT = ENTITIES[0][0]
SPANS = [{"start": 0, "end": 9, "label": "PER"}, {"start": 15, "end": 20, "label": "LOC"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "2003.txt",
            "-DOCSTART- -X- -X- O\n\nAda N B-NP B-PER\nByron N I-NP I-PER\nleft V B-VP O\nParis N B-NP B-LOC\n\n"
            "# S O O\nHello U O O",
        ),
        (
            "numbered.tsv",
            "#\tsource\n1\tAda\tB-PER\tO\n2\tByron\tE-PER\tO\n3\tleft\tO\tO\n4\tParis\tS-LOC\tO\n"
            "\t\n1\t#\tO\tO\n2\tHello\tO\tO\n",
        ),
        ("plain.conll", "# text = O dear\nAda PER\nByron PER\nleft O\nParis LOC\n\n\n# O\nHello O\n"),
        ("header.conll", "token tag\nAda B-PER\nByron I-PER\nleft O\nParis B-LOC\n\n# O\nHello O\n"),
        ("suffix.txt", "Ada PER-B\nByron PER-I\nleft O\nParis LOC-B\n\n# O\nHello O\n"),
        ("slip.conll", "Ada B-PER O\nByron I-PER O\nleft o O\nParis B-LOC B-X\n\n# O O\nHello O O\n"),
        ("ids.txt", "s7 Ada B-PER\ns7 Byron I-PER\ns7 left O\ns7 Paris B-LOC\n\ns8 # O\ns8 Hello O\n"),
        ("unbroken.txt", "1 Ada B-PER\n1 Byron I-PER\n1 left O\n1 Paris B-LOC\n2 # O\n2 Hello O\n"),
        (
            "all.txt",
            "sent n word tag\na 1 Ada B-PER\na 2 Byron I-PER\na 3 left O\na 4 Paris B-LOC\nb 1 # O\nb 2 Hello O\n",
        ),
        ("rasa.yml", RASA),
        (
            "doccano.jsonl",
            [
                {
                    "text": TEXT,
                    "entities": [
                        {"start_offset": s["start"], "end_offset": s["end"], "label": s["label"]} for s in SPANS
                    ],
                },
                {"text": "# Hello", "entities": []},
            ],
        ),
        (
            "prodigy.jsonl",
            [
                {
                    "text": TEXT,
                    "spans": [*SPANS, {"start": 10, "end": 14, "label": "X", "answer": "reject"}],
                    "answer": "accept",
                },
                {"text": "# Hello", "tokens": [{"text": "#"}], "answer": "accept"},
                {"text": f"{TEXT}?", "spans": SPANS, "answer": "reject"},
                {"text": f"{TEXT}!", "spans": SPANS[:1], "answer": "accept", "_view_id": "ner"},
                {"text": f"{TEXT}.", "label": "trip", "answer": "accept", "_view_id": "classification"},
            ],
        ),
        (
            "studio.json",
            [
                studio(TEXT, annotation(*(s | {"labels": [s["label"]]} for s in SPANS), {"choices": ["pos"]})),
                studio("# Hello", annotation()),
            ],
        ),
    ],
)
def test_entities(name, content):
    assert pairs(read(name, content, "entities")) == ENTITIES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Wort Art\nAda B-PER\nByron I-PER\n\nHello O\n", "line 1: 'Art' is not a tag"),
        ("Ada B-PER\nleft O\nHello O\n", r"entities 'Ada \(per\)'.*a blank line after each sentence"),
    ],
)
def test_a_conll_file_that_could_be_misread_is_refused(content, message):
    with pytest.raises(AlteronError, match=message):
        read("data.conll", content, "entities")


def test_a_table_with_the_class_o_is_not_conll():
    assert pairs(read("data.tsv", "text\tlabel\nHi\tO\nYo\tO\nBad\tA\n")) == [("Hi", "o"), ("Yo", "o"), ("Bad", "a")]


def test_rasa_s_intents_are_words_and_its_texts_have_no_marks():
    assert pairs(read("nlu.yml", RASA)) == [(TEXT, "yes"), ("# Hello", "no")]


def test_a_spacy_file_gives_classes_or_entities():
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    first = Doc(Vocab(), TEXT.split(), [True, True, True, False], ents=["B-PER", "I-PER", "O", "B-LOC"])
    second = Doc(Vocab(), ["#", "Hello"], [True, False], ents=["O", "O"])
    first.cats, second.cats = {"a": 1.0, "b": 0.0}, {"a": 0.0, "b": 1.0}
    DocBin(docs=[first, second]).to_disk("dev.spacy")
    assert pairs(read("dev.spacy", None)) == [(TEXT, "a"), ("# Hello", "b")]
    assert pairs(read("dev.spacy", None, "entities")) == ENTITIES


def test_a_label_that_prodigy_s_annotator_rejected_is_not_true():
    rows = [("Good", "pos", "accept"), ("Good", "neg", "reject"), ("Bad", "neg", "accept"), ("Hm", "pos", "ignore")]
    records = [dict(zip(("text", "label", "answer"), row, strict=True)) for row in rows]
    pool = read("data.jsonl", records)
    assert pairs(pool) == [("Good", "pos"), ("Bad", "neg")]
    assert [row.reason for row in pool.dropped] == ["rejected by its annotator", "skipped by its annotator"]

    of_one_label = [records[0], records[1] | {"text": "Bad", "label": "pos"}, records[3]]
    with pytest.raises(AlteronError, match="--label-column answer"):
        read("data.jsonl", of_one_label)
    assert pairs(read("data.jsonl", of_one_label, label_column="answer")) == [("Good", "accept"), ("Bad", "reject")]


def test_prodigy_s_choices_and_its_answers_to_one_label_may_share_a_file():
    rows = [{"text": "Good, very", "label": "pos"}, {"text": "Bad", "label": "Mood?", "accept": ["neg"]}]
    assert pairs(read("data.jsonl", [row | {"answer": "accept"} for row in rows])) == CLASSES
    rows = [
        {"text": "Good, very", "label": "a"},
        {"text": "Good, very", "accept": ["a", "b"]},
        {"text": "Bad", "label": "b"},
        {"text": "Hm", "label": "Mood?", "_view_id": "choice"},
    ]
    pool = read("data.jsonl", [row | {"answer": "accept"} for row in rows], "multilabel")
    assert pairs(pool) == [*SETS, ("Hm", "[]")]


@pytest.mark.parametrize("task", ["topic", "multilabel"])
def test_a_label_that_was_accepted_and_rejected_in_prodigy_is_a_disagreement(task):
    rows = [("Odd", "a", "accept"), ("Odd", "a", "reject"), ("Good", "a", "accept"), ("Bad", "b", "accept")]
    pool = read("data.jsonl", [dict(zip(("text", "label", "answer"), row, strict=True)) for row in rows], task)
    assert [source.text for source in pool.sources] == ["Good", "Bad"]
    assert [row.reason for row in pool.dropped] == ["its annotators disagree", "rejected by its annotator"]


def test_label_studio_gives_only_what_its_annotators_settled():
    good, bad = annotation({"choices": ["pos"]}), annotation({"choices": ["neg"]})
    skipped = good | {"was_cancelled": True}
    tasks = [
        studio("Good, very", good, good),
        studio("Bad", good, bad | {"ground_truth": True}, skipped),
        studio("Odd", good, bad),
        studio("Hm", skipped),
        studio("New"),
    ]
    tasks[0]["data"] |= {"text": "Good, very", "label": "imported"}
    pool = read("tasks.json", tasks)
    assert pairs(pool) == CLASSES
    assert [row.reason for row in pool.dropped] == ["its annotators disagree", "skipped by its annotator", "no label"]
    rated = [studio("Good", annotation({"rating": 5})), studio("Bad", annotation({"rating": 1}))]
    assert pairs(read("tasks.json", rated, "score")) == [("Good", "5.0"), ("Bad", "1.0")]


def test_cells_under_unnamed_columns_are_left_out_aloud(capsys):
    pool = read("data.csv", "label,text,,\npos,Good, very,\nneg,Bad,,\n")
    assert pairs(pool) == [("Good", "pos"), ("Bad", "neg")]
    assert "unnamed columns are left out in 1 row, first on line 2" in capsys.readouterr().err


@pytest.mark.parametrize("content", ["1 Good, very\n0 Bad\n", "LOC:city Where ?\nNUM:date When , then ?\n"])
def test_a_label_before_a_space_gets_the_flags_that_read_it(content):
    with pytest.raises(AlteronError, match=r"a label, a space and the text\. Pass --separator space --no-header"):
        read("data.txt", content)


@pytest.mark.parametrize("given", [".", "test_text.txt", "test_labels.txt"])
def test_texts_and_labels_in_two_files_get_the_command_that_joins_them(given):
    for name, content in {
        "test_text.txt": "Good, very\nBad\n",
        "test_labels.txt": "1\n0\n",
        "map.txt": "a\nb\n",
    }.items():
        Path(name).write_text(content)
    with pytest.raises(AlteronError, match=r"paste test_labels\.txt test_text\.txt"):
        read(given, None)
