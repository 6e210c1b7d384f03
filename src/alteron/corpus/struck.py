"""Pairs that a reviewer has struck out. A row names a source and not its follow-up, so it outlasts a new seed."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from alteron.errors import AlteronError, listing, unknown
from alteron.sources.formats import read_table_file
from alteron.sources.source import Source
from alteron.storage.tables import cell_text

STRUCK_FILE = "struck.csv"

_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_Key = str | tuple[str, str]  # an input id, or the texts


@dataclass(frozen=True)
class Strike:
    """One row of struck.csv: a reviewer's request to leave out a relation's pairs for one source."""

    line: int
    mr_id: str
    variant: str
    """Empty for every variant."""
    reason: str


@dataclass(frozen=True)
class StrikeList:
    """All the strikes in struck.csv, by the source that each names with its id or its texts."""

    by_source: dict[_Key, list[Strike]] = field(default_factory=dict)

    def against(self, source: Source) -> list[Strike]:
        """Return the strikes, of any relation, that name this source by its id or by its texts."""
        if not self.by_source:
            return []
        keys = source.input_id, _texts_key(source.text, source.text_pair)
        return [strike for key in keys for strike in self.by_source.get(key, ())]

    def of_relations(self, mr_ids: Collection[str]) -> Iterable[Strike]:
        """Return the strikes that are for any of these relations."""
        return (strike for strikes in self.by_source.values() for strike in strikes if strike.mr_id in mr_ids)


def _texts_key(text: str, text_pair: str) -> _Key:
    """Return the texts with their whitespace, quotes, dashes and Unicode forms made plain, as editors change those."""
    plain = (unicodedata.normalize("NFKC", each).translate(_STRAIGHT) for each in (text, text_pair))
    first, second = (" ".join(each.split()) for each in plain)
    return first, second


def read_struck(path: Path, mr_ids: Collection[str]) -> StrikeList:
    """Return the strikes in a CSV file of rows pasted from a corpus, or none if the file does not exist.

    A row names its source by text or, failing that, by id, which a user's file may reassign. Fails if a row names no
    source, or a relation that is not in `mr_ids`.
    """
    if not path.exists():
        return StrikeList()
    table = read_table_file(path, allow_empty=True)
    header = [name.casefold() for name in table.header]
    if header and ("mr_id" not in header or not {"source_text", "input_id"} & {*header}):
        raise AlteronError(
            f"{path}: needs the columns mr_id, and source_text or input_id. Found: {listing(table.header)}. "
            "Start it with the header of a file in the corpus's samples folder."
        )
    by_source = defaultdict(list)
    for line, cells in table.rows:
        row = defaultdict(str, zip(header, map(cell_text, cells), strict=False))
        mr_id, text = row["mr_id"].strip(), row["source_text"].strip()
        if mr_id not in mr_ids:
            raise AlteronError(f"{path}, line {line}: {unknown('relation', mr_id, mr_ids)}")
        key = _texts_key(text, row["source_text_pair"]) if text else row["input_id"].strip()
        if not key:
            raise AlteronError(f"{path}, line {line}: names no source. Fill in source_text or input_id.")
        by_source[key].append(Strike(line, mr_id, row["variant"].strip(), row["reason"].strip()))
    return StrikeList(dict(by_source))
