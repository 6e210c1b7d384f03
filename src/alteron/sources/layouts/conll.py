"""CoNLL files: a token and its tags on each line, and a blank line after each sentence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError, excerpt
from alteron.sources.labels.spans import TAG
from alteron.sources.names import ANY_LABEL, ANY_TEXT, plain_name
from alteron.sources.rows import RawTable, Row, from_records
from alteron.task.labels import NO_LABEL
from alteron.task.tasks import TASKS

CONLL_SUFFIXES = (".conll", ".conllu", ".iob", ".iob2", ".bio", ".bmes")

_CHUNKS = frozenset(("B-NP", "I-NP", "B-VP", "I-VP"))  # CoNLL-2003 tags phrases too
_HEADINGS = ANY_TEXT | ANY_LABEL | {"token", "word", "tag", "ner_tag"}


def is_conll(sample: Sequence[str], params: CorpusParams) -> bool:
    """Tell from a file's first lines whether it is CoNLL: some column holds only entities' tags, among them O.

    Where entities are expected, it is enough that most lines are a token and O, since the other tags may be bare types.
    """
    header, sentences = _split_header(list(_sentences(sample)))
    rows = [cells for sentence in sentences for _, cells in sentence]
    is_mostly_outside = 2 * sum(row[1:] == ["O"] for row in rows) > len(rows)
    if is_mostly_outside and TASKS[params.task].shape == "spans":
        return True
    columns = ({row[at] for row in rows} for at in _tag_columns(rows))
    # Under a header, O alone may be a class.
    return any("O" in tags and all(map(TAG.fullmatch, tags)) and (len(tags) > 1 or not header) for tags in columns)


def read_conll(path: Path, lines: Iterable[str], params: CorpusParams) -> RawTable:
    """Return a table of each sentence's tokens and tags.

    Unless `params` gives the columns, the tokens are in the first that holds no numbering or ids, and the tags in the
    first that holds entities' tags, or else in the last. A new id starts a sentence, as a blank line does.
    """
    header, sentences = _split_header(list(_sentences(lines)))
    if header:
        say(f"{path}: taking {excerpt(' '.join(header))} for a header.")
    rows = [cells for sentence in sentences for _, cells in sentence]
    tag_columns = _tag_columns(rows)
    tag = _position(params.label_columns, header, default=tag_columns[0] if tag_columns else -1)
    last = (tag_columns[0] if tag_columns else min(map(len, rows), default=0) - 1) - 1  # that may hold the tokens
    first = next((at for at in range(last) if not (_counts(sentences, at) or _repeats(sentences, at))), max(last, 0))
    token = _position(params.text_columns, header, default=first)
    for at in range(min(first, token)):
        if _repeats(sentences, at):
            say(f"{path}: taking column {at + 1} for ids. If it holds the tokens, pass --text-column {at + 1}.")
            sentences = [part for sentence in sentences for part in _split_by_id(sentence, at)]
    if len(tag_columns) > 1:
        say(f"{path}: several columns hold tags. Reading column {tag + 1}; to change that, pass --label-column N.")
    for number, cells in (row for sentence in sentences for row in sentence):
        if len(cells) <= max(token, tag, 1):
            raise AlteronError(f"{path}, line {number}: too few columns. Give each line a token and its tag.")
    if rows and not tag_columns and all(cells[tag] != "O" for cells in rows):
        raise AlteronError(f"{path}: no column of tags such as O and B-PER. Name one with --label-column N.")
    _check_tags(path, {number: cells[tag] for sentence in sentences for number, cells in sentence})
    records = (
        (each[0][0], {"tokens": [cells[token] for _, cells in each], "ner_tags": [cells[tag] for _, cells in each]})
        for each in sentences
    )
    return replace(from_records(path, records, "line"), names="fixed")


def _position(chosen: Sequence[str], header: Sequence[str], default: int) -> int:
    """Return the position of the column that was chosen, by number or by its name in the header, or else `default`."""
    name, names = plain_name(chosen[0]) if chosen else None, list(map(plain_name, header))
    if name and name.isdecimal():
        return int(name) - 1
    return names.index(name) if name and name in names else default


def _split_header(sentences: list[list[Row]]) -> tuple[list[str], list[list[Row]]]:
    """Return the first line's cells, if they have a column's usual name and no tag, and the sentences without it."""
    cells = sentences[0][0][1] if sentences else []
    if _HEADINGS.isdisjoint(map(plain_name, cells)) or any(TAG.fullmatch(cell.upper()) for cell in cells[1:]):
        return [], sentences
    return cells, [each for each in (sentences[0][1:], *sentences[1:]) if each]


def _counts(sentences: Sequence[Sequence[Row]], at: int) -> bool:
    """Tell whether a column numbers the tokens, within each sentence or throughout."""
    starts_anew = all(sentence[0][1][at] in ("0", "1") for sentence in sentences)
    return starts_anew or all(cells[at].isdecimal() for sentence in sentences for _, cells in sentence)


def _repeats(sentences: Sequence[Sequence[Row]], at: int) -> bool:
    """Tell whether a column mostly stays the same from one line of a sentence to the next, as an id does."""
    same = [above[at] == below[at] for sentence in sentences for (_, above), (_, below) in pairwise(sentence)]
    return 2 * sum(same) > len(same)


def _split_by_id(rows: Sequence[Row], at: int) -> list[list[Row]]:
    """Return these lines as a sentence for each id in a column. The id may be given on its first line only."""
    sentences = [[rows[0]]]
    for number, cells in rows[1:]:
        if cells[at] not in ("", sentences[-1][0][1][at]):
            sentences.append([])
        sentences[-1].append((number, cells))
    return sentences


def _check_tags(path: Path, tags: Mapping[int, str]) -> None:
    """Fail if a few lines have a bare word where most entities have tags such as B-PER. It would become a type."""
    inside = {number: tag for number, tag in tags.items() if tag.upper() != "O" and tag not in NO_LABEL}
    bare = [number for number, tag in inside.items() if not (TAG.fullmatch(tag.upper()) or tag.isdecimal())]
    if bare and 2 * len(bare) < len(inside):
        raise AlteronError(
            f"{path}, line {bare[0]}: {excerpt(tags[bare[0]])} is not a tag such as O or B-PER. "
            "Correct it or, if the line is a header, remove it."
        )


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
    """Return the positions of the columns that hold mostly entities' tags, so that one slip does not hide a column."""
    return [
        at
        for at, tags in enumerate(zip(*rows, strict=False))
        if at and _CHUNKS.isdisjoint(tags) and 2 * sum(bool(TAG.fullmatch(tag)) for tag in tags) > len(tags)
    ]
