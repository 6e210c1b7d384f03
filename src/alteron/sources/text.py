"""The lines of a text file."""

from collections.abc import Iterator
from pathlib import Path

from alteron.errors import AlteronError


def read_lines(path: Path, encoding: str | None) -> Iterator[str]:
    """Every line end becomes \\n, so that a text of several lines reads the same however the file was saved."""
    try:
        with path.open(encoding=encoding or "utf-8") as file:
            first = file.readline().removeprefix("\ufeff")
            if first.startswith("ï»¿"):
                raise UnicodeError("it starts with UTF-8's byte order mark")
            if "\0" in first:
                raise UnicodeError("it holds NUL bytes")
            yield first
            yield from file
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
