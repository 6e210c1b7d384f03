"""fastText's files: a text on each line, with each label as a word that starts with __label__."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from alteron.sources.rows import RawTable, from_records

_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?: ?,)?\s*")  # fastText's own scripts leave a comma after it


def is_fasttext(sample: Sequence[str]) -> bool:
    """Tell from a file's first lines whether it is fastText's. A table whose labels have that prefix has a header."""
    return bool(_LABEL.search(next(filter(str.strip, sample), "")))


def read_fasttext(path: Path, lines: Iterable[str]) -> RawTable:
    """Return a table of each line's text and labels."""
    records = (
        (number, {"text": _LABEL.sub("", line).strip(), "label": _LABEL.findall(line) or None})
        for number, line in enumerate(lines, 1)
    )
    return replace(from_records(path, records, "line"), names="fixed")
