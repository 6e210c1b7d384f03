"""spaCy's binary .spacy files."""

import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from alteron.errors import AlteronError
from alteron.sources.rows import RawTable, from_records


def read_docbin(path: Path) -> RawTable:
    """Return a table of each document's text, with its categories and entities where it has been given any."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docs = DocBin().from_disk(path).get_docs(Vocab())
        return replace(from_records(path, enumerate(map(_record, docs), 1), "document"), names="fixed")
    except (OSError, ValueError, KeyError, zlib.error) as error:
        raise AlteronError(f"{path}: cannot be read as spaCy's DocBin ({error}). Save it again.") from error


def _record(doc: Any) -> dict[str, object]:
    record = {"text": doc.text} | ({"cats": doc.cats} if doc.cats else {})
    if doc.has_annotation("ENT_IOB"):
        record["entities"] = [[span.start_char, span.end_char, span.label_] for span in doc.ents]
    return record
