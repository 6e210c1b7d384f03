"""Parsing with spaCy, once for each distinct text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING

from alteron.errors import AlteronError
from alteron.lean import import_lean
from alteron.task.inputs import Texts

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PARSER = "en_core_web_sm"
PARSER_VERSION = "3.8.0"

PARSER_BATCH = 64  # texts; spaCy's default of 256 long reviews takes gigabytes
LONGEST_PARSED = 20_000  # characters of a text; the parser takes about 3 KB of memory for each
_BATCH_CHARACTERS = 200_000


def can_parse(texts: Texts) -> bool:
    """Tell whether each of an input's texts is short enough to be parsed."""
    return all(len(text) <= LONGEST_PARSED for text in texts)


def parser_is_installed() -> bool:
    """Tell whether spaCy's English model is installed, in exactly the version that Alteron pins."""
    try:
        return version(PARSER) == PARSER_VERSION
    except PackageNotFoundError:
        return False


@cache
def _parser(entities: bool) -> Language:
    """Return spaCy's English pipeline, which finds named entities only if asked. Fails if it is not installed."""
    if not parser_is_installed():
        raise AlteronError(f"spaCy's English model {PARSER} {PARSER_VERSION} is not installed. Run: alteron setup")
    parser: Language = import_lean("spacy").load(PARSER, exclude=["senter"] if entities else ["ner", "senter"])
    return parser


def _parse_in_batches(parser: Language, texts: Sequence[str]) -> Iterator[Doc]:
    """Yield each text's parse. A batch of long texts ends early, which bounds the memory."""
    batch: list[str] = []
    for text in texts:
        if len(batch) == PARSER_BATCH or sum(map(len, batch)) >= _BATCH_CHARACTERS:
            yield from parser.pipe(batch, batch_size=PARSER_BATCH)
            batch = []
        batch.append(text)
    yield from parser.pipe(batch, batch_size=PARSER_BATCH)


def parse_to_bytes(entities: bool, texts: Sequence[str]) -> list[bytes]:
    """Return each text's spaCy parse as bytes, which can go to another process and into `parse` as `ready`."""
    return [doc.to_bytes() for doc in _parse_in_batches(_parser(entities), texts)]


def parse(
    inputs: Sequence[Texts], entities: bool = False, ready: Mapping[str, bytes] | None = None
) -> Iterator[tuple[Doc, ...]]:
    """Yield for each input a spaCy parse of each of its texts, with named entities if `entities`.

    Each distinct text is parsed once, or taken from the serialised parses in `ready`. A parse is kept only while a
    later input still needs it. An input that is too long gets no parse.
    """
    inputs = [texts if can_parse(texts) else () for texts in inputs]
    uses = Counter(text for texts in inputs for text in texts)
    parser = _parser(entities)
    from spacy.tokens import Doc

    kept = {text: Doc(parser.vocab).from_bytes(data) for text, data in (ready or {}).items()}
    # In order of first use, which is the order in which they are taken below.
    fresh = _parse_in_batches(parser, [text for text in uses if text not in kept])
    for texts in inputs:
        docs = []
        for text in texts:
            docs.append(kept.pop(text) if text in kept else next(fresh))
            uses[text] -= 1
            if uses[text]:
                kept[text] = docs[-1]
        yield tuple(docs)
