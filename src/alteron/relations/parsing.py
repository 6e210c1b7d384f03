"""Parsing with spaCy, once for each distinct text."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING

from alteron.errors import AlteronError
from alteron.task.inputs import Texts

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PARSER = "en_core_web_sm"
PARSER_VERSION = "3.8.0"

PARSER_BATCH = 64  # texts; spaCy's default of 256 long reviews takes gigabytes


def parser_is_installed() -> bool:
    """Tell whether spaCy's English model is installed, in exactly the version that Alteron pins."""
    try:
        return version(PARSER) == PARSER_VERSION
    except PackageNotFoundError:
        return False


def import_spacy_alone() -> None:
    """Import spaCy while keeping it from importing torch. Does nothing if torch is already imported.

    This parser never uses torch, which would double a worker's start-up.
    """
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import spacy  # noqa: F401
        finally:
            del sys.modules["torch"]


@cache
def _parser(entities: bool) -> Language:
    """Return spaCy's English pipeline, which finds named entities only if asked. Fails if it is not installed."""
    if not parser_is_installed():
        raise AlteronError(f"spaCy's English model {PARSER} {PARSER_VERSION} is not installed. Run: alteron setup")
    import spacy

    return spacy.load(PARSER, exclude=["senter"] if entities else ["ner", "senter"])


def parse_to_bytes(entities: bool, texts: Sequence[str]) -> list[bytes]:
    """Return each text's spaCy parse as bytes, which can go to another process and into `parse` as `ready`."""
    return [doc.to_bytes() for doc in _parser(entities).pipe(texts, batch_size=PARSER_BATCH)]


def parse(
    inputs: Sequence[Texts], entities: bool = False, ready: Mapping[str, bytes] | None = None
) -> Iterator[tuple[Doc, ...]]:
    """Yield for each input a spaCy parse of each of its texts, with named entities if `entities`.

    Each distinct text is parsed once, or taken from the serialised parses in `ready`. A parse is kept only while a
    later input still needs it.
    """
    uses = Counter(text for texts in inputs for text in texts)
    parser = _parser(entities)
    from spacy.tokens import Doc

    kept = {text: Doc(parser.vocab).from_bytes(data) for text, data in (ready or {}).items()}
    # In order of first use, which is the order in which they are taken below.
    fresh = iter(parser.pipe([text for text in uses if text not in kept], batch_size=PARSER_BATCH))
    for texts in inputs:
        docs = []
        for text in texts:
            docs.append(kept.pop(text) if text in kept else next(fresh))
            uses[text] -= 1
            if uses[text]:
                kept[text] = docs[-1]
        yield tuple(docs)
