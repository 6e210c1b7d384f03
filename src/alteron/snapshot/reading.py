"""Reading a snapshot's tables, and holding each row against the corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import overload

from alteron.corpus.store import Corpus, refuse_duplicates
from alteron.errors import AlteronError
from alteron.snapshot.results import PairResult, SourceResult, first_sources
from alteron.sources.source import Source
from alteron.storage.tables import TableReader
from alteron.task.output import NO_ANSWER

# Sources that are read at once, and then at the next need. The second covers all that pr-fast can ask for.
_STEPS = (1024, 4096)


@dataclass
class SnapshotTables:
    """The tables in one snapshot's folder, whose hashes have been checked, to be read and held against the corpus."""

    folder: Path
    corpus: Corpus
    remedy: str
    other_labels: Sequence[str]
    _reader: TableReader[PairResult] = field(
        default_factory=lambda: TableReader(PairResult, shared=[each.name for each in fields(PairResult)])
    )

    def read_sources(self, name: str, count: int, among: Sequence[Source]) -> list[SourceResult]:
        """Return the rows of the named table of sources. Fail unless they are `count` of `among`, in its order.

        Their labels must be the corpus's, and each prediction one of its labels or the model's, or no answer.
        """
        path = self.folder / name
        rows = list(TableReader(SourceResult, shared=("dataset", "source_label", "prediction")).rows(path))
        refuse_duplicates(path, ((row.input_id,) for row in rows), self.remedy)
        ids = {row.input_id for row in rows}
        expected = [(source.input_id, source.label) for source in among if source.input_id in ids]
        known = {row.prediction for row in rows} <= {*self.corpus.manifest.labels, *self.other_labels, NO_ANSWER}
        self._check(path, len(rows), count, known and expected == [(row.input_id, row.source_label) for row in rows])
        return rows

    def read_pairs(self, mr_id: str, size: int, predictions: dict[str, str]) -> Sequence[PairResult]:
        """Return the rows for a relation's first `size` sources. Fail if they are not the corpus's pairs.

        They must agree with `predictions`, which are the sources', by id. A long table is parsed, and so checked, only
        as far as it is used.
        """
        info, data = self.corpus.manifest.relations[mr_id], (self.folder / f"{mr_id}.csv").read_bytes()
        # A file with another number of lines is read to its end, which finds what is wrong with it, if anything.
        whole = size == info.n_sources and data.count(b"\n") == info.n_pairs + 1 and data.endswith(b"\n")
        steps = [step for step in _STEPS if step < size] if whole else []
        prefixes = (self._prefix(mr_id, step, step == size, predictions) for step in [*steps, size])
        return _LazyTable(prefixes, info.n_pairs) if steps else next(prefixes)

    def _prefix(self, mr_id: str, size: int, to_the_end: bool, predictions: dict[str, str]) -> list[PairResult]:
        """Read and check the rows of a relation's first `size` sources. With `to_the_end`, no row may follow them."""
        path = self.folder / f"{mr_id}.csv"
        rows = list(self._reader.rows(path)) if to_the_end else first_sources(self._reader.rows(path), size)
        refuse_duplicates(path, ((row.input_id, row.variant) for row in rows), self.remedy)
        groups = islice(groupby(self.corpus.pair_keys(mr_id), itemgetter(0)), size)
        expected = list(chain.from_iterable(keys for _, keys in groups))
        agree = all(
            (row.input_id, row.variant, row.source_label or "") == key
            and row.source_prediction == predictions.get(row.input_id)
            for row, key in zip(rows, expected, strict=False)
        )
        self._check(path, len(rows), len(expected), agree)
        return rows

    def _check(self, path: Path, found: int, expected: int, agree: bool) -> None:
        """Fail if a table has the wrong number of rows, or they do not agree with the corpus."""
        if found < expected:
            raise AlteronError(f"{path}: truncated: {found} rows of {expected}. {self.remedy}")
        if found > expected or not agree:
            raise AlteronError(f"{path}: its rows are not those of the corpus. {self.remedy}")


class _LazyTable(Sequence[PairResult]):
    """A table of known length that reads ever longer prefixes of itself, as its rows are needed."""

    def __init__(self, prefixes: Iterator[list[PairResult]], length: int) -> None:
        self._prefixes, self._length, self._rows = prefixes, length, next(prefixes)

    def __len__(self) -> int:
        return self._length

    def _at_least(self, count: int) -> list[PairResult]:
        while len(self._rows) < count:
            self._rows = next(self._prefixes)
        return self._rows

    def __iter__(self) -> Iterator[PairResult]:
        done = 0
        while done < self._length:
            rows = self._at_least(done + 1)
            yield from islice(rows, done, None)
            done = len(rows)

    @overload
    def __getitem__(self, at: int) -> PairResult: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[PairResult]: ...
    def __getitem__(self, at: int | slice) -> PairResult | Sequence[PairResult]:
        places = range(self._length)
        if isinstance(at, int):
            return self._at_least(places[at] + 1)[places[at]]
        rows = self._at_least(max(places[at], default=-1) + 1)
        return [rows[place] for place in places[at]]
