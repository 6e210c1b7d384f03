"""Parsing with spaCy, once for each distinct text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING

from alteron.errors import AlteronError
from alteron.sources.source import Texts

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PARSER = "en_core_web_sm"
PARSER_VERSION = "3.8.0"

_BATCH = 64  # texts; spaCy's default of 256 long reviews takes gigabytes


def parser_is_installed() -> bool:
    try:
        return version(PARSER) == PARSER_VERSION
    except PackageNotFoundError:
        return False


@cache
def _parser(entities: bool) -> Language:
    if not parser_is_installed():
        raise AlteronError(f"spaCy's English model {PARSER} {PARSER_VERSION} is not installed. Run: alteron setup")
    import spacy

    return spacy.load(PARSER, exclude=["senter"] if entities else ["ner", "senter"])


def parse(inputs: Sequence[Texts], entities: bool = False) -> Iterator[tuple[Doc, ...]]:
    """Yield the parses of each input in turn. A parse is kept only while a later input still needs it."""
    uses = Counter(text for texts in inputs for text in texts)
    fresh = iter(_parser(entities).pipe(list(uses), batch_size=_BATCH))  # in order of first use
    kept: dict[str, Doc] = {}
    for texts in inputs:
        docs = []
        for text in texts:
            docs.append(kept.pop(text) if text in kept else next(fresh))
            uses[text] -= 1
            if uses[text]:
                kept[text] = docs[-1]
        yield tuple(docs)
