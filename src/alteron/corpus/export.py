"""A corpus's distinct inputs as one file, for a model that runs somewhere else."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from alteron.corpus.store import Corpus
from alteron.errors import AlteronError
from alteron.storage.folders import drafting
from alteron.storage.hashing import hash_value
from alteron.storage.ownership import require_own
from alteron.storage.tables import read_table, write_table
from alteron.task.inputs import Texts, as_texts
from alteron.task.tasks import FIELDS

INPUT_ID = re.compile(r"in_[0-9a-f]{16}")


@dataclass(frozen=True, slots=True)
class _Row:
    """One exported input: its id, with its texts under the task's names for them."""

    id: str
    text: str = ""
    text_pair: str = ""
    premise: str = ""
    hypothesis: str = ""

    @property
    def texts(self) -> Texts:
        """The input as a model takes it."""
        return as_texts(self.text, self.text_pair) if self.text else (self.premise, self.hypothesis)


def input_id(texts: Texts) -> str:
    """Return an input's id in an exported file: "in_" and 16 hexadecimal digits of its texts' hash.

    It is made from the texts alone, so an answer can never be taken for another input's.
    """
    return "in_" + hash_value(texts)[:16]  # a spreadsheet would read a bare 1234e5678 as a number


def distinct_inputs(corpus: Corpus) -> list[Texts]:
    """Return each input that a model can be asked, once: the sources, the must-pass examples, then the follow-ups."""
    inputs = dict.fromkeys(source.texts for source in (*corpus.sources, *corpus.must_pass))
    for mr_id in corpus.manifest.relations:
        inputs |= dict.fromkeys(pair.followup for pair in corpus.iter_pairs(mr_id))
    return list(inputs)


def export_inputs(corpus: Corpus, path: Path) -> int:
    """Write each distinct input of a corpus with its id to a .csv or .jsonl file, and return how many there are.

    An existing file is replaced only if it is an untouched export, since any other may hold answers.
    """
    require_exportable(path)
    inputs = distinct_inputs(corpus)
    with drafting(path) as scratch:
        what = "a file of exported inputs alone. It may hold answers"
        require_own(path.resolve(), lambda existing: _is_untouched_export(existing, scratch), what)
        _write(scratch, inputs, corpus.task.fields)
    return len(inputs)


def require_exportable(path: Path) -> None:
    """Fail unless the path ends in .csv or .jsonl."""
    if path.suffix.lower() not in (".csv", ".jsonl"):
        raise AlteronError(f"{path}: cannot write this kind of file. End --output with .jsonl or .csv.")


def is_csv(path: Path) -> bool:
    """Tell whether the path ends in .csv, in any case."""
    return path.suffix.lower() == ".csv"


def _write(path: Path, inputs: Sequence[Texts], fields: Sequence[str]) -> None:
    unused = [name for name in FIELDS if name not in fields]
    rows = [{"id": input_id(texts), **dict(zip(fields, texts, strict=True))} for texts in inputs]
    if is_csv(path):
        write_table(path, _Row, [_Row(**row) for row in rows], without=unused)
    else:
        # ASCII, so that no reader takes a U+2028 for the end of a line, or reads the file in another encoding.
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "ascii", newline="\n")


def _is_untouched_export(path: Path, scratch: Path) -> bool:
    """Tell whether exporting the file's own texts to `scratch` gives the same bytes, so that it holds nobody's work."""
    try:
        if is_csv(path):
            rows = read_table(path, _Row)
        else:
            rows = [_Row(**json.loads(line)) for line in path.read_bytes().splitlines()]
        if rows:
            _write(scratch, [row.texts for row in rows], [name for name in FIELDS if getattr(rows[0], name)])
    except (AlteronError, OSError, TypeError, ValueError):
        return False
    return bool(rows) and scratch.read_bytes() == path.read_bytes()
