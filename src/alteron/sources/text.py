"""The lines of a text file."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from alteron.errors import AlteronError
from alteron.sources.rows import MAX_LINE, far_too_long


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
        with path.open(encoding=encoding or "utf-8") as file:
            read_piece = partial(file.readline, MAX_LINE + 2)  # over the limit even without a byte order mark
            first = read_piece().removeprefix("\ufeff")
            if first.startswith("ï»¿"):
                raise UnicodeError("it starts with UTF-8's byte order mark")
            if "\0" in first:
                raise UnicodeError("it holds NUL bytes")
            yield first
            yield from iter(read_piece, "")
    except OSError as error:
        raise AlteronError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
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
