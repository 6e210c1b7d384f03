"""Advice for layouts that cannot be read as they are given."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.errors import AlteronError
from alteron.sources.folders import is_listed
from alteron.sources.text import read_lines

_COLUMNS = "--no-header --label-column 1 --text-column 2"
_OF_LABELS = re.compile(r"label|^y[_.]|[_.]y\b|target|gold", re.IGNORECASE)
_LABEL_FIRST = re.compile(r"([\w:./+-]+) +\S[^\t]*")


@contextmanager
def layout_advice(data: object, params: CorpusParams) -> Iterator[None]:
    """Replace an error in reading labelled examples with one that names their layout, if that is the likely cause."""
    try:
        yield
    except AlteronError as error:
        advice = None
        with suppress(AlteronError, OSError):
            if isinstance(data, Path | str):
                advice = _parallel_files(Path(data), params) or _label_first(Path(data), params)
        if advice is None:
            raise
        raise AlteronError(f"{data}: {advice}") from error


def _parallel_files(path: Path, params: CorpusParams) -> str | None:
    """Return advice if a file, or a folder's files, have texts and labels apart, line for line."""
    folder = path if path.is_dir() else path.parent
    files = sorted(each for each in folder.iterdir() if each.is_file() and is_listed(each))
    for labels in (each for each in files if _OF_LABELS.search(each.name)):
        for texts in files:
            stem = _OF_LABELS.split(labels.name)[0]
            if texts != labels and texts.name.startswith(stem) and path in (folder, labels, texts):
                with suppress(AlteronError):
                    if _are_parallel(labels, texts, params.encoding):
                        paste = shlex.join(["paste", str(labels), str(texts)])
                        return (
                            f"the texts are in one file, {texts.name}, and their labels in another, {labels.name}. "
                            f"Join them with `{paste} > data.tsv`, and give that with {_COLUMNS}."
                        )
    return None


def _are_parallel(labels: Path, texts: Path, encoding: str | None) -> bool:
    start = list(islice(read_lines(labels, encoding), 20))
    if any(len(line.split()) != 1 or re.search(r"[,;].*[^\W\d]", line) for line in start) or len(start) < 2:
        return False
    counts = {sum(1 for _ in read_lines(each, encoding)) for each in (labels, texts)}
    return len(counts) == 1 and not _OF_LABELS.search(texts.name)


def _label_first(path: Path, params: CorpusParams) -> str | None:
    """Return advice if each line of a file starts with a word that looks like a label, and then a space."""
    if params.separator or not path.is_file():
        return None
    lines = [line.rstrip() for line in islice(read_lines(path, params.encoding), 200) if line.strip()]
    firsts = [found[1] for line in lines if (found := _LABEL_FIRST.fullmatch(line))]
    are_labels = 2 * len(set(firsts)) <= len(firsts) or not any(each.istitle() or each.islower() for each in firsts)
    if len(firsts) == len(lines) > 1 and are_labels:
        return f"each line is a label, a space and the text. Pass --separator space {_COLUMNS}."
    return None
