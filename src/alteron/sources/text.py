"""The lines of a text file, which may be compressed."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from alteron.errors import AlteronError
from alteron.sources.rows import MAX_LINE, far_too_long

_UNPACKERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def unpacked_name(path: Path) -> Path:
    """Return a file's name without any suffix of compression: reviews.csv for reviews.csv.gz."""
    return Path(path.stem if path.suffix.lower() in _UNPACKERS else path.name)


def format_suffix(path: Path) -> str:
    """Return the suffix that gives a file's format, in lower case: .csv for reviews.csv.gz."""
    return unpacked_name(path).suffix.lower()


def refuse_lfs_pointer(path: Path, start: str) -> None:
    """Fail if a file starts as the pointer does that Git LFS leaves in place of its content."""
    if start.startswith("version https://git-lfs."):
        raise AlteronError(f"{path}: a Git LFS pointer, and not the data itself. Run `git lfs pull`.")


def read_lines(path: Path, encoding: str | None) -> Iterator[str]:
    """Yield a text file's lines. Fails at one of more than `MAX_LINE` characters, without reading the rest of it."""
    for number, line in enumerate(read_pieces(path, encoding), 1):
        if len(line) > MAX_LINE:
            raise far_too_long(f"{path}, line {number}", "a line")
        yield line


def read_pieces(path: Path, encoding: str | None) -> Iterator[str]:
    """Yield a file's lines, and a line that is over the limit in pieces, all but the last of them over it too.

    Every line end becomes \\n, so that a text of several lines reads the same however the file was saved.
    """
    try:
        with _UNPACKERS.get(path.suffix.lower(), open)(path, "rt", encoding=encoding or "utf-8") as file:
            read_piece = partial(file.readline, MAX_LINE + 2)  # over the limit even without a byte order mark
            first = read_piece().removeprefix("\ufeff")
            if first.startswith("ï»¿"):
                raise UnicodeError("it starts with UTF-8's byte order mark")
            if "\0" in first:
                raise UnicodeError("it holds NUL bytes")
            yield first
            yield from iter(read_piece, "")
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if cause := getattr(error, "strerror", None):
            raise AlteronError(f"{path}: cannot be read ({cause}). Check the path.") from error
        raise AlteronError(f"{path}: cannot be unpacked ({error}). Fetch it again, or correct its suffix.") from error
    except LookupError as error:
        raise AlteronError(f"--encoding: unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise AlteronError(
            f"{path}: not {encoding or 'UTF-8'} text ({getattr(error, 'reason', error)}). Save it as UTF-8 or, for "
            "labelled examples, name its encoding: --encoding cp1252 for Excel's CSV on Western Windows, "
            "--encoding utf-16 for its Unicode Text."
        ) from error


def within_limit(lines: Iterable[str]) -> Iterator[str]:
    """Yield lines up to and including the one that takes their total length over `MAX_LINE` characters."""
    length = 0
    for line in lines:
        yield line
        length += len(line)
        if length > MAX_LINE:
            return
