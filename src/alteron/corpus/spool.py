"""Rows that wait on disk, since a large corpus has more pairs than memory can hold."""

import os
import pickle
import weakref
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, TypeVar, overload

T = TypeVar("T")

_IN_MEMORY = 16 * 2**20  # bytes


class Spool:
    """A store of pickled values, in memory up to 16 MiB and then in a temporary file on the disk that holds `near`.

    The file has no name, so not even a killed run leaves it behind.
    """

    def __init__(self, near: Path | None = None) -> None:
        # The system's temporary folder is often held in memory.
        disk = next((str(each) for each in (near, *near.parents) if each.is_dir()), None) if near else None
        self._file = SpooledTemporaryFile(_IN_MEMORY, dir=disk)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, value: object) -> int:
        """Append a value, and return the offset at which `get` finds it."""
        place = self._file.seek(0, os.SEEK_END)
        self._file.write(pickle.dumps(value))
        return place

    def get(self, place: int) -> Any:
        """Return a copy of the value that `put` stored at this offset."""
        self._file.seek(place)
        return pickle.load(self._file)


class SpooledList(Sequence[T]):
    """A list whose items lie in a spool. It is read from its start, a block at a time."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._blocks: list[tuple[int, int]] = []

    def extend(self, rows: list[T]) -> None:
        """Append the rows, as one block in the spool."""
        if rows:
            self._blocks.append((self._spool.put(rows), len(rows)))

    def __len__(self) -> int:
        return sum(length for _, length in self._blocks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpooledList) and list(self) == list(other)

    def __iter__(self) -> Iterator[T]:
        for place, _ in self._blocks:
            yield from self._spool.get(place)

    @overload
    def __getitem__(self, at: int) -> T: ...
    @overload
    def __getitem__(self, at: slice) -> list[T]: ...
    def __getitem__(self, at: int | slice) -> T | list[T]:
        if isinstance(at, slice):
            return list(islice(self, *at.indices(len(self))))
        return next(islice(self, range(len(self))[at], None))
