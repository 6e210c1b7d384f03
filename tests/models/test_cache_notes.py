"""What the cache notes about a model itself, and cache files that have no table for that."""

import sqlite3
from contextlib import closing

import pytest

import toy
from alteron.models.cache.memory import Memory
from alteron.models.cache.store import Cache, ProbeNote
from alteron.models.spec import ModelSpec
from alteron.task.output import Output

STABLE, ALONE = ProbeNote("stable", None), ProbeNote("batch-dependent", 1)
FILE = "predictions-1.sqlite"
WITHOUT_NOTES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS models (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, used REAL NOT NULL);
CREATE TABLE IF NOT EXISTS answers (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE, input BLOB NOT NULL,
    label TEXT NOT NULL, score REAL, tokens BLOB, truncated INTEGER NOT NULL, PRIMARY KEY (model, input)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS reads (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE, path BLOB NOT NULL, PRIMARY KEY (model, path)
) WITHOUT ROWID;
"""
A_MEGABYTE = {b"%d" % number: Output("x" * 500, None) for number in range(2000)}


def query(cache_dir, sql):
    """Run a statement as a version of Alteron that knows no table of notes would."""
    with closing(sqlite3.connect(cache_dir / FILE)) as db, db:
        db.executescript(WITHOUT_NOTES)
        return db.execute(sql).fetchall()


@pytest.fixture
def earlier_file(cache_dir):
    """A cache of over a megabyte with no table of notes, whose one model has its notes among its answers."""
    cache_dir.mkdir(parents=True, exist_ok=True)
    labels = ["stable", "None", *(output.label for output in A_MEGABYTE.values())]
    with closing(sqlite3.connect(cache_dir / FILE)) as db, db:
        db.executescript(WITHOUT_NOTES)
        db.execute("INSERT INTO models VALUES (1, 'earlier', 0)")
        rows = [(b"%d" % number, label) for number, label in enumerate(labels)]
        db.executemany("INSERT INTO answers VALUES (1, ?, ?, NULL, NULL, 0)", rows)
    return cache_dir / FILE


def test_notes_come_back_typed_for_their_own_model_and_are_no_answers(cache_dir):
    Cache().put_note("a", b"sample", STABLE)
    Cache().put_note("b", b"sample", ALONE)
    assert [Cache().notes(model) for model in "abc"] == [{b"sample": STABLE}, {b"sample": ALONE}, {}]
    assert query(cache_dir, "SELECT * FROM answers") == []


def test_notes_follow_a_rename_and_go_when_the_model_is_forgotten(cache_dir):
    cache = Cache()
    cache.put_note("a", b"sample", ALONE)
    cache.rename("a", "b")
    assert (cache.notes("a"), cache.notes("b")) == ({}, {b"sample": ALONE})
    cache.forget("b")
    assert query(cache_dir, "SELECT * FROM notes") == []


def test_notes_are_evicted_with_their_model(cache_dir, monkeypatch):
    monkeypatch.setenv("ALTERON_CACHE_MB", "1")
    cache = Cache()
    cache.put_note("a", b"sample", ALONE)
    cache.put("a", A_MEGABYTE)
    cache.put_note("b", b"sample", STABLE)
    assert query(cache_dir, "SELECT stability FROM notes") == [("stable",)]


def test_a_stability_holds_for_its_sample_and_a_batch_size_for_the_model():
    Memory("key", ModelSpec("v1"), {}).keep_note([("one",)], ALONE)
    memory = Memory("key", ModelSpec("v1"), {})
    assert memory.recall_stability([("one",)]) == "batch-dependent"
    assert memory.recall_stability([("two",)]) is None
    assert memory.recall_batch_sizes() == {1}


def test_nothing_is_noted_with_the_cache_off(cache_dir, monkeypatch):
    monkeypatch.setenv("ALTERON_CACHE_MB", "0")
    cache = Cache()
    cache.put_note("a", b"sample", STABLE)
    assert cache.notes("a") == {}
    assert not cache_dir.exists()


def test_answers_that_were_made_with_another_batch_size_are_dropped(check, cache_dir):
    toy.write_model("new")
    check(code=0)
    query(cache_dir, "UPDATE notes SET sample = x'00', batch_size = 7")
    query(cache_dir, "INSERT INTO answers SELECT model, x'00', 'stale', NULL, NULL, 0 FROM notes")
    check(code=0)
    assert query(cache_dir, "SELECT DISTINCT stability, batch_size FROM notes") == [STABLE]
    assert query(cache_dir, "SELECT * FROM answers WHERE label = 'stale'") == []


def test_a_file_with_no_table_of_notes_is_used_without_a_word(check, earlier_file, cache_dir):
    toy.write_model("new")
    for _ in range(2):
        assert "cache" not in check(code=0).err
    assert list(cache_dir.glob("*.sqlite")) == [earlier_file]
    assert query(cache_dir, "SELECT stability, batch_size FROM notes") == [STABLE, STABLE]


def test_what_such_a_file_holds_counts_towards_the_limit_and_its_room_is_reused(earlier_file, monkeypatch, capsys):
    monkeypatch.setenv("ALTERON_CACHE_MB", "1")
    size = earlier_file.stat().st_size
    cache = Cache()
    cache.put_note("a", b"sample", STABLE)
    assert query(earlier_file.parent, "SELECT * FROM answers") == []
    cache.put("a", A_MEGABYTE)
    query(earlier_file.parent, "PRAGMA wal_checkpoint(TRUNCATE)")
    assert earlier_file.stat().st_size < 1.1 * size
    assert capsys.readouterr().err == ""


def test_a_version_that_knows_no_notes_leaves_none_behind_when_it_evicts(cache_dir):
    Cache().put_note("a", b"sample", STABLE)
    query(cache_dir, "DELETE FROM models")
    assert query(cache_dir, "SELECT * FROM notes") == []
