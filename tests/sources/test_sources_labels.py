"""Each task's labels, in the forms in which people keep them."""

import json
from pathlib import Path

import pandas as pd
import pytest

from alteron.config.params import CorpusParams
from alteron.corpus.store import read_corpus
from alteron.errors import AlteronError
from alteron.run.settings import with_inferred_task
from alteron.sources.label_sheet import sheet_key
from alteron.sources.pool import read_sources
from alteron.task.entities import spans_in

TEXT = "Ada Byron left Paris"
ENTITIES = [("Ada Byron", "per"), ("Paris", "loc")]
TAGS = ["B-PER", "I-PER", "O", "B-LOC"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(data):
    """Save a string as CSV and records as JSON Lines."""
    if not isinstance(data, str | list):
        return data
    path = Path("data.csv" if isinstance(data, str) else "data.jsonl")
    path.write_text(data if isinstance(data, str) else "\n".join(map(json.dumps, data)), "utf-8", newline="")
    return path


def read(data, task, **params):
    return read_sources([saved(data)], CorpusParams(task=task, **params))


def labels(data, task, **params):
    return [source.label for source in read(data, task, **params).sources]


def column(*cells):
    """A CSV file with these cells for labels."""
    return pd.DataFrame({"text": [f"Text {at}" for at in range(len(cells))], "label": cells}).to_csv(index=False)


def records(*values):
    return [{"text": f"Text {at}", "label": value} for at, value in enumerate(values)]


def entities(data, **params):
    source = read(data, "entities", **params).sources[0]
    return [(source.text[start:end], kind) for start, end, kind in spans_in(source.label)]


def with_plain_row(record):
    """The record, and one without entities."""
    return [record, {key: "Hello" if isinstance(value, str) else [] for key, value in record.items()} | {"text": "Hi"}]


@pytest.mark.parametrize("header", ["text,text_pair", "sentence1,sentence2", "question1,question2", "query,passage"])
def test_a_pair_is_found_by_its_columns(header):
    for task, label in ("pair", "1"), ("score", "1.0"):
        source = read(f"{header},label\nA,B,1\nC,D,0\n", task).sources[0]
        assert (source.texts, source.label) == (("A", "B"), label)


def test_scores_of_pairs_and_of_single_texts_are_not_pooled():
    data = [saved("text,text_pair,score\nA,B,1\n").rename("pairs.csv"), pd.DataFrame({"text": ["C"], "score": [2]})]
    with pytest.raises(AlteronError, match=r"holds pairs of texts, and .* single ones"):
        read_sources(data, CorpusParams(task="score"))


@pytest.mark.parametrize(
    ("data", "params"),
    [
        (records(["B", "a"], ["b"], []), {}),
        (records({"a": 1.0, "b": 1.0}, {"a": 0.0, "b": 1.0}, {"a": 0, "b": False}), {}),
        (records([1, 1], [0, 1], [0, 0]), {"labels": {"0": "a", "1": "b"}}),
        (records(["a", "c", "x"], ["b"], ["x"]), {"labels": {"c": "b", "x": "-"}}),
        (pd.DataFrame(records(("a", "b"), {"b"}, [])), {}),
        *((column(f"a{mark}b", "b", ""), {}) for mark in (",", ", ", ";", "|", "#")),
        (column("a b", "b", ""), {"label_separator": "space"}),
        (column('["a", "b"]', '["b"]', "[]"), {}),
        (column("['a', 'b']", "['b']", "[]", ""), {}),
        (column("['a' 'b']", "['b']", "[]"), {}),
        (column("{a,b}", "{b}", "{}"), {}),
        (records({"a": 1, "b": 1}, {}, {"a": None, "b": 1}, {"a": None, "b": None}, {"a": 0, "b": 0}), {}),
        (records([1, 1], [-1, -1], [0, 1], [0, 0]), {"labels": {"0": "a", "1": "b"}}),
        (column("1,1,0", "-1,-1,-1", "0,1,0", "0,0,0"), {"labels": {"0": "a", "1": "b"}}),
        (column("1 1", "0 1", "0 0"), {"labels": {"0": "a", "1": "b"}, "label_separator": "space"}),
        (records([0, 1], [1], []), {"labels": {"0": "a", "1": "b"}}),
        (column("0,1", "1", ""), {"labels": {"0": "a", "1": "b"}}),
        ("text,a,b\nX,1,1\nY,0,1.0\nZ,0,0\nHidden,-1,-1\n", {"label_column": ("a", "b")}),
        ("text,a,b\nX,x,TRUE\nY,,TRUE\nZ,,FALSE\n", {"label_column": ("a", "b")}),
        ("text,first,second\nX,a,b\nY,b,\nZ,,\n", {"label_column": ("first", "second")}),
    ],
)
def test_sets_of_labels(data, params):
    pool = read(data, "multilabel", **params)
    assert [source.label for source in pool.sources] == ['["a","b"]', '["b"]', "[]"]
    assert pool.labels == ("a", "b")


def test_numbers():
    pool = read(column("-1", "0", "3,5", "1e-2", "", "#N/A", "high"), "score", labels={"high": "9"})
    assert [source.label for source in pool.sources] == ["-1.0", "0.0", "3.5", "0.01", "9.0"]
    assert (pool.labels, len(pool.dropped)) == ((), 2)


@pytest.mark.parametrize(
    ("record", "params"),
    [
        ({"text": TEXT, "label": [[0, 9, "PER"], [14, 20, "LOC"]]}, {}),
        ({"text": TEXT, "ents": [{"start": 0, "end": 9, "label": "PER"}, {"start": 15, "end": 20, "type": "LOC"}]}, {}),
        (
            {"text": TEXT, "entities": [[0, 9, "PERSON"], [10, 14, "X"], [15, 20, "LOC"]]},
            {"labels": {"person": "per", "x": "-"}},
        ),
        ({"text": TEXT, "spans": {"start": [0, 15], "end": [9, 20], "label": ["PER", "LOC"]}}, {}),
        ({"text": TEXT, "tags": TAGS}, {}),
        ({"text": TEXT, "tags": ["PER-B", "PER-I", "O", "LOC-B"]}, {}),
        ({"text": "Déjà, Ada Byron left Paris.", "label": [[6, 15, "PER"], [21, 26, "LOC"]]}, {}),
        ({"text": "你好 Ada Byron left Paris.", "label": [[7, 16, "PER"], [22, 27, "LOC"]]}, {}),
        ({"text": "Déjà, Ada Byron left Paris.", "label": [[8, 17, "PER"], [23, 28, "LOC"]]}, {}),
        ({"text": f"{TEXT}!", "tokens": [*TEXT.split(), "!"], "tags": [*TAGS, "O"]}, {}),
        ({"text": TEXT, "ner_tags": [1, 2, 0, 3]}, {"labels": {"0": "O", "1": "B-PER", "2": "I-PER", "3": "B-LOC"}}),
        ({"text": "😀😀 Ada Byron left Paris.", "label": [[3, 12, "PER"], [18, 23, "LOC"]]}, {}),
        ({"text": "😀😀 Ada Byron left Paris.", "label": [[5, 14, "PER"], [20, 25, "LOC"]]}, {}),
        ({"text": "So\r\nAda Byron\r\nleft Paris.", "label": [[4, 13, "PER"], [20, 25, "LOC"]]}, {}),
        ({"text": "So\r\nAda Byron\r\nleft Paris.", "label": [[3, 12, "PER"], [18, 23, "LOC"]]}, {}),
    ],
)
def test_entities_are_the_same_in_json_csv_and_a_dataframe(record, params):
    rows = with_plain_row(record)
    for data in rows, pd.DataFrame(rows), pd.DataFrame(rows).to_csv(index=False):
        assert entities(data, **params) == ENTITIES


@pytest.mark.parametrize(
    ("offsets", "cause"),
    [
        ([(0, 2), (3, 4)], "count tokens"),
        ([(0, 1), (3, 3)], "count tokens"),
        ([(0, 8), (15, 19)], "2 of 2 entities, as in 'Ada Byro'. They seem to include the end"),
        ([(1, 9), (16, 20)], "count from 1 and include the end"),
        ([(1, 10), (16, 21)], "count from 1. Take"),
        ([(6, 12), (12, 17)], "must count the characters"),
    ],
)
def test_offsets_that_mostly_cut_words_get_their_likely_count(offsets, cause):
    record = {"text": f"{TEXT} today", "label": [[*each, "X"] for each in offsets]}
    with pytest.raises(AlteronError, match=cause):
        read(with_plain_row(record), "entities")


@pytest.mark.parametrize(
    ("text", "marks", "words"),
    [
        ("我明天去北京开会", [[4, 6, "X"]], ["北京"]),
        ("我买了iPhone12手机", [[3, 9, "X"]], ["iPhone"]),
        ("コーヒーメーカーを買う", [[0, 4, "X"]], ["コーヒー"]),
        ("ฉันไปกรุงเทพวันนี้", [[5, 12, "X"]], ["กรุงเทพ"]),
        ("서울에서 만나요", [[0, 2, "X"]], ["서울"]),
        ("Parisians", [{"start": 0, "end": 5, "label": "X", "text": "Paris"}], ["Paris"]),
        ("Ada met Parisians", [[0, 3, "X"], [8, 13, "X"]], ["Ada", "Paris"]),
    ],
)
def test_an_entity_may_be_part_of_a_word(text, marks, words):
    assert entities(with_plain_row({"text": text, "label": marks})) == [(each, "x") for each in words]


def test_a_type_may_end_like_a_tag():
    record = {"text": "Ada takes Berocca", "tags": ["PER", "O", "VITAMIN-B"]}
    assert entities(with_plain_row(record)) == [("Ada", "per"), ("Berocca", "vitamin-b")]


def test_tokens_become_a_text_and_parquet_names_their_tags():
    import pyarrow
    from pyarrow.parquet import write_table

    tags = {"_type": "Sequence", "feature": {"_type": "ClassLabel", "names": ["O", "B-PER", "I-PER", "B-LOC"]}}
    about = {"huggingface": json.dumps({"info": {"features": {"ner_tags": tags}}})}
    columns = {"tokens": [TEXT.split(), list("去北京3天")], "ner_tags": [[1, 2, 0, 3], [0, 3, 0, 0, 0]]}
    write_table(pyarrow.table(columns, metadata=about), "data.parquet")
    assert entities(Path("data.parquet")) == ENTITIES
    assert [source.text for source in read(Path("data.parquet"), "entities").sources] == [TEXT, "去北京3天"]


@pytest.mark.parametrize(
    ("data", "task", "message"),
    [
        (column("15", "0,15", "0"), "topic", "line 3: 'label' holds '0,15'.*--task multilabel.*--task score"),
        (column("joy", "joy|love"), "topic", "--task multilabel"),
        (records(["a"], ["a", "b"]), "topic", "line 2: 'label' holds a list of 2.*--task multilabel"),
        (column("0.0", "0.8333333333333334"), "topic", "--task score"),
        (column(*["0.25", "0.75"] * 5), "topic", "--task score"),
        (records([[0, 4, "PER"]]), "topic", "--task entities"),
        ("text,a,b\nX,1,0\nY,0,1\n", "topic", "--task multilabel --label-column a --label-column b"),
        (column("a,b", "a;c"), "multilabel", "--label-separator"),
        (column("a b", "a", "b"), "multilabel", "--label-separator space"),
        (records([1, 0], [0.25, 0.75]), "multilabel", "line 2: 'label' holds '0.25, 0.75'.*each 0 or 1"),
        (records([1, 0, 0], [1, -1, 0]), "multilabel", "line 2.*each 0 or 1"),
        (records([1, 0, 0], [0, 0, 3]), "multilabel", "line 2.*each 0 or 1"),
        (column("1,0,0", "0,1,0", "0,1"), "multilabel", "line 4.*Give 3 numbers"),
        (column("1,250", "3"), "score", "decimals or thousands"),
        (column("1", "good"), "score", "line 3: 'label' holds 'good', which is not a number"),
        (records([[0, 40, "PER"]]), "entities", "line 1: 'label': an entity runs from 0 to 40"),
        (records([{"start": 0, "end": 3, "label": "PER", "text": "Text"}]), "entities", "is 'Tex' in the text"),
        (records(["O", "O", "B-PER"]), "entities", "3 tags for 2 tokens"),
        (records([0, 1]), "entities", "--labels 0=O"),
        (column("a", "b"), "entities", "one label a row"),
    ],
)
def test_labels_that_could_be_misread_are_refused(data, task, message):
    with pytest.raises(AlteronError, match=message):
        read(data, task)


def test_classes_that_only_resemble_other_labels_stay_classes():
    assert labels(column("Food, drink", "Food", "C#"), "topic") == ["food, drink", "food", "c#"]
    assert labels(column("a", "a|b", "1.5"), "topic", label_separator="none") == ["a", "a|b", "1.5"]
    assert labels(column(*["4.5", "5"] * 5), "topic")[:2] == ["4.5", "5"]


@pytest.mark.parametrize(
    ("data", "task"),
    [
        (column("positive", "negative"), "sentiment"),
        (records(["a"], ["b"]), "topic"),
        (records(["a"], ["a", "b"]), "multilabel"),
        (records([[0, 4, "PER"]], []), "entities"),
        ([{"tokens": ["Hi"], "ner_tags": [0]}], "entities"),
        ("question1,question2,is_duplicate\nA,B,1\nC,D,0\n", "pair"),
        ("sentence1,sentence2,label\nA,B,entailment\nC,D,not_entailment\n", "nli"),
    ],
)
def test_the_task_is_taken_from_data_that_shows_it(data, task):
    assert with_inferred_task([saved(data)], CorpusParams(task="topic")).task == task


@pytest.mark.parametrize(
    ("data", "flag"),
    [
        ("sentence1,sentence2,label\nA,B,1\nC,D,0\n", "--task pair"),
        ("sentence1,sentence2,score\nA,B,1.2\nC,D,0\n", "--task score"),
        (column("a", "a,b"), "--task multilabel"),
    ],
)
def test_data_that_suits_several_tasks_names_the_flag(data, flag):
    with pytest.raises(AlteronError, match=flag):
        with_inferred_task([saved(data)], CorpusParams(task="topic"))


def test_a_filled_in_sheet_gives_sets_of_labels():
    traffic = pd.DataFrame({"text": ["One", "Two", "Three"]})
    params = CorpusParams(task="multilabel")
    data = pd.DataFrame(records(["a"], ["b"]))
    sources = read_sources([data], params, unlabelled=[traffic]).sources[2:]
    sheet = pd.DataFrame({"sheet_key": map(sheet_key, sources), "label": ["b, a", "(none)", ""]})
    given = read_sources([data, sheet], params, unlabelled=[traffic]).traffic_labels
    assert {each.input_id: each.label for each in given} == {
        sources[0].input_id: '["a","b"]',
        sources[1].input_id: "[]",
    }


def test_a_corpus_of_scored_pairs_keeps_both_texts(run):
    Path("mrs").mkdir()
    Path("mrs/registry.yaml").write_text('relations: {signed: {template: "{text} Thanks."}}')
    saved("query;passage;score\nA;B;0,5\nC;D;-1\n")
    result = run("alteron corpus generate data.csv --task score --mr-ids signed --output-dir corpus", 0)
    assert "text from 'query' and 'passage', label from 'score'" in result.err
    corpus = read_corpus(Path("corpus"))
    assert corpus.task.fields == ("text", "text_pair")
    assert {(*each.texts, each.label) for each in corpus.sources} == {("A", "B", "0.5"), ("C", "D", "-1.0")}
