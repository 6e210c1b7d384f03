"""CoNLL files: a token and its tags on each line, and a blank line after each sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError
from alteron.sources.labels.spans import TAG
from alteron.sources.rows import RawTable, Row, from_records
from alteron.task.tasks import TASKS

CONLL_SUFFIXES = (".conll", ".conllu", ".iob", ".iob2", ".bio", ".bmes")

_CHUNKS = frozenset(("B-NP", "I-NP", "B-VP", "I-VP"))  # CoNLL-2003 tags phrases too


def is_conll(sample: Sequence[str], params: CorpusParams) -> bool:
    """Tell from a file's first lines whether it is CoNLL: some column holds only entities' tags, among them O.

    Where entities are expected, it is enough that most lines are a token and O, since the other tags may be bare types.
    """
    rows = [cells for sentence in _sentences(sample) for _, cells in sentence]
    is_mostly_outside = 2 * sum(row[1:] == ["O"] for row in rows) > len(rows)
    if is_mostly_outside and TASKS[params.task].shape == "spans":
        return True
    return any(row[at] == "O" for at in _tag_columns(rows) for row in rows)


def read_conll(path: Path, lines: Iterable[str], params: CorpusParams) -> RawTable:
    """Return a table of each sentence's tokens and tags.

    Unless `params` gives columns by number, the tokens are in the first that does not number them, and the tags in the
    first that holds entities' tags, or else in the last.
    """
    sentences = list(_sentences(lines))
    rows = [cells for sentence in sentences for _, cells in sentence]
    is_numbered = all(len(each[0][1]) > 2 and each[0][1][0] in ("0", "1") for each in sentences)
    token = _numbered(params.text_columns, default=int(is_numbered))
    tag_columns = _tag_columns(rows)
    tag = _numbered(params.label_columns, default=tag_columns[0] if tag_columns else -1)
    if len(tag_columns) > 1:
        say(f"{path}: several columns hold tags. Reading column {tag + 1}; to change that, pass --label-column N.")
    for number, cells in (row for sentence in sentences for row in sentence):
        if len(cells) <= max(token, tag, 1):
            raise AlteronError(f"{path}, line {number}: too few columns. Give each line a token and its tag.")
    if rows and not tag_columns and all(cells[tag] != "O" for cells in rows):
        raise AlteronError(f"{path}: no column of tags such as O and B-PER. Name one with --label-column N.")
    records = (
        (each[0][0], {"tokens": [cells[token] for _, cells in each], "ner_tags": [cells[tag] for _, cells in each]})
        for each in sentences
    )
    return replace(from_records(path, records, "line"), names="fixed")


def _numbered(chosen: Sequence[str], default: int) -> int:
    return int(chosen[0]) - 1 if chosen and chosen[0].isdecimal() else default


def _sentences(lines: Iterable[str]) -> Iterator[list[Row]]:
    """Yield each sentence's lines, split into columns, without comments and the marks between documents."""
    rows = ((number, _cells(line)) for number, line in enumerate(lines, 1))
    for is_blank, group in groupby(rows, key=lambda row: not row[1] or row[1][0] == "-DOCSTART-"):
        if not is_blank and (sentence := [row for row in group if not _is_comment(row[1])]):
            yield sentence


def _cells(line: str) -> list[str]:
    cells = line.rstrip().split("\t" if "\t" in line.rstrip() else " ")
    return [*cells[:1], *filter(None, cells[1:])] if line.strip() else []


def _is_comment(cells: Sequence[str]) -> bool:
    """Tell a comment from the line of a token such as # or #hashtag, which has a tag."""
    is_setting = cells[0] == "#" and "=" in cells[2:3]  # as in "# text = O Canada"
    return cells[0].startswith("#") and (is_setting or not any(map(TAG.fullmatch, cells[1:])))


def _tag_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """Return the positions of the columns that hold only entities' tags."""
    columns = enumerate(map(set, zip(*rows, strict=False)))
    return [at for at, tags in columns if at and _CHUNKS.isdisjoint(tags) and all(map(TAG.fullmatch, tags))]
