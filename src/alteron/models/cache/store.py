"""Predictions kept between runs, in one SQLite file that any number of runs may share."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import time
from typing import NamedTuple

from filelock import FileLock

from alteron.console import say
from alteron.errors import AlteronError, excerpt
from alteron.models.provenance import Stability
from alteron.storage.cache_folder import FOLDER_VARIABLE, cache_folder
from alteron.task.output import Output

SIZE_VARIABLE = "ALTERON_CACHE_MB"

# Versions of Alteron share this file and its size limit. A table may be added, if its rows go when their model does.
# A change to a table's columns needs another file name.
_FILE = "predictions-1.sqlite"
_DEFAULT_MB = 1000
_PATIENCE = 60  # seconds to wait for another run's write
_INPUTS_A_QUERY = 500
_SELECT_ANSWERS = """
SELECT input, label, score, tokens, truncated FROM answers
WHERE model = (SELECT id FROM models WHERE key = ?) AND input IN ({})
"""
_SELECT_BYTES_USED = """
SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_SCHEMA = """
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
CREATE TABLE IF NOT EXISTS notes (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE, sample BLOB NOT NULL,
    stability TEXT NOT NULL, batch_size INTEGER, PRIMARY KEY (model, sample)
) WITHOUT ROWID;
"""


class ProbeNote(NamedTuple):
    """What probing a model on one sample of inputs found, and how the model was then run."""

    stability: Stability
    batch_size: int | None
    """The batch size with which its cached answers were made. None if that was left to the backend."""


def _limit() -> int:
    """Return the cache's size limit in bytes, from the environment. 0 turns the cache off."""
    given = os.environ.get(SIZE_VARIABLE, "").strip() or str(_DEFAULT_MB)
    if not (given.isascii() and given.isdigit()):
        raise AlteronError(f"{SIZE_VARIABLE} is {excerpt(given)}. Give a whole number of megabytes, or 0 for no cache.")
    return int(given) * 10**6


def _mark_used(db: sqlite3.Connection, model: str) -> int:
    """Record that a model is used now, adding it if it is new, and return its id.

    This takes the write lock, so no other run can evict the id before its rows are in.
    """
    db.execute("INSERT INTO models (key, used) VALUES (?, ?) ON CONFLICT (key) DO NOTHING", [model, time()])
    db.execute("UPDATE models SET used = ? WHERE key = ?", [time(), model])
    return int(db.execute("SELECT id FROM models WHERE key = ?", [model]).fetchone()[0])


class Cache:
    """A connection to the file of cached answers, which are found by the hashes of a model and an input.

    One that cannot be used warns once, and then holds nothing. Only a full or failing disk is an error.
    """

    def __init__(self) -> None:
        self._limit = _limit()
        self._path = cache_folder() / _FILE
        self._db: sqlite3.Connection | None = None
        self._full = False
        if self._limit:
            with self._coping():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                # SQLite does not wait for another run that is switching the same new file to WAL.
                with FileLock(self._path.with_suffix(".lock"), timeout=_PATIENCE):
                    # The garbage collector may close it from any thread.
                    self._db = sqlite3.connect(self._path, timeout=_PATIENCE, check_same_thread=False)
                    self._db.executescript(_SCHEMA)

    def __del__(self) -> None:
        if db := getattr(self, "_db", None):
            db.close()

    def get(self, model: str, inputs: Sequence[bytes]) -> dict[bytes, Output]:
        """Return a model's stored answers to those of the inputs that have one, by the input's hash."""
        found: dict[bytes, Output] = {}
        if db := self._db:
            with self._coping():
                for start in range(0, len(inputs), _INPUTS_A_QUERY):
                    some = inputs[start : start + _INPUTS_A_QUERY]
                    query = _SELECT_ANSWERS.format(",".join("?" * len(some)))
                    for key, label, score, tokens, truncated in db.execute(query, [model, *some]):
                        found[key] = Output(label, score, tokens, bool(truncated))
        return found

    def put(self, model: str, answers: Mapping[bytes, Output]) -> None:
        """Store a model's new answers, evicting the longest unused models if the cache is full.

        An answer that is there already stays. The model is marked as used, even with no answers.
        """
        if not (db := self._db):
            return
        with self._coping(), db:
            number = _mark_used(db, model)
            if answers and self._make_room(db, number):
                rows = [(number, key, a.label, a.score, a.tokens, a.truncated) for key, a in answers.items()]
                db.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?)", rows)

    def notes(self, model: str) -> dict[bytes, ProbeNote]:
        """Return a model's notes, each by the hash of the sample on which it was probed."""
        query = "SELECT sample, stability, batch_size FROM notes WHERE model = (SELECT id FROM models WHERE key = ?)"
        if db := self._db:
            with self._coping():
                return {sample: ProbeNote(*note) for sample, *note in db.execute(query, [model])}
        return {}

    def put_note(self, model: str, sample: bytes, note: ProbeNote) -> None:
        """Store a note on a model, unless it has one for this sample or there is no room. Mark the model as used."""
        if db := self._db:
            with self._coping(), db:
                number = _mark_used(db, model)
                if self._make_room(db, number):
                    db.execute("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?)", [number, sample, *note])

    def paths_read(self, model: str, more: Iterable[str]) -> set[str]:
        """Add to the paths that a model has been seen to read, and return them all."""
        if db := self._db:
            with self._coping(), db:
                number = _mark_used(db, model)
                rows = [(number, os.fsencode(path)) for path in more]
                db.executemany("INSERT OR IGNORE INTO reads VALUES (?, ?)", rows)
                return {os.fsdecode(path) for [path] in db.execute("SELECT path FROM reads WHERE model = ?", [number])}
        return set()

    def rename(self, model: str, new: str) -> None:
        """Move all that is stored for a model to another key. Do nothing if that key is in the cache already."""
        if db := self._db:
            with self._coping(), db:
                db.execute("UPDATE OR IGNORE models SET key = ? WHERE key = ?", [new, model])

    def forget(self, model: str) -> None:
        """Delete all that is stored for a model: its answers, its notes and the paths that it read."""
        if db := self._db:
            with self._coping(), db:
                db.execute("DELETE FROM models WHERE key = ?", [model])

    def _make_room(self, db: sqlite3.Connection, keep: int) -> bool:
        """Drop whole models other than `keep`, the longest unused first, and tell whether there is room then."""
        oldest = "DELETE FROM models WHERE id = (SELECT id FROM models WHERE id != ? ORDER BY used LIMIT 1)"
        while db.execute(_SELECT_BYTES_USED).fetchone()[0] >= self._limit:
            if not db.execute(oldest, [keep]).rowcount:
                if not self._full:
                    say(f"This model alone fills the cache, so no more is kept. Raise {SIZE_VARIABLE}.", "yellow")
                self._full = True
                return False
        return True

    @contextmanager
    def _coping(self) -> Iterator[None]:
        """Turn a database error into a warning, and stop using the cache. Only a full or failing disk is raised."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            # Going on would only spend more inference that cannot be saved.
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise AlteronError(
                    f"{self._path}: cannot write the prediction cache ({error}). Free some space, or move it with "
                    f"{FOLDER_VARIABLE}. The next run goes on from here. {SIZE_VARIABLE}=0 turns the cache off."
                ) from error
            if self._db:
                self._db.close()
            self._db, fix = None, f"Move it with {FOLDER_VARIABLE}."
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                fix = "It was removed, and the next run starts a new one."
                for suffix in "", "-wal", "-shm":
                    self._path.with_name(_FILE + suffix).unlink(missing_ok=True)
            say(f"{self._path}: going on without the prediction cache ({error}). {fix}", "yellow")
