"""Labels that are entities: spans of characters, or a tag for each token."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import regex

from alteron.errors import AlteronError, excerpt
from alteron.sources.labels.column import LabelColumn, decode
from alteron.sources.labels.offsets import Mark, check_whole_words, choose_count, place
from alteron.sources.rows import as_cell
from alteron.task.entities import Span, spans_of_tags
from alteron.task.labels import NO_LABEL, label_name
from alteron.task.task import Rename, Task

_PREFIXED = re.compile(r"[BIELSUM][-_]\S+")
_SUFFIXED = re.compile(r"\S+[-_][BIELSUM]")
TAG = re.compile(f"O|{_PREFIXED.pattern}|{_SUFFIXED.pattern}")

_STARTS = ("start", "start_offset", "start_char", "begin")
_ENDS = ("end", "end_offset", "end_char")
_TYPES = ("label", "labels", "entity_group", "type", "entity", "tag")
_UNSPACED = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\uff01-\uff60]")
_FIX = "Give [start, end, type] for each entity, counting from 0 with the end left out, or a tag for each token."


def holds_entities(column: LabelColumn) -> int | None:
    """Return the index of a column's first cell with spans or with tokens' tags, or None if it has none."""
    for at, value in enumerate(column.values):
        if isinstance(value, str) and not TAG.match(value):
            continue
        items = _items(value)
        if len(items) > 1 and all(isinstance(item, str) and TAG.fullmatch(item) for item in items) and "O" in items:
            return at
        with suppress(ValueError, TypeError):
            if _marks(items):
                return at
    return None


def join_tokens(tokens: Sequence[str]) -> str:
    """Return tokens as a text, with a space between them, except in scripts that are written without.

    In Chinese that is tagged character by character, the digits and Latin letters get none either.
    """
    if all(len(token) == 1 for token in tokens) and any(map(_UNSPACED.match, tokens)):
        return "".join(tokens)
    parts = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        is_tight = not before or (_UNSPACED.match(before[-1]) and _UNSPACED.match(token))
        parts.append(token if is_tight else f" {token}")
    return "".join(parts)


def tokens_in(cell: str) -> list[str] | None:
    """Return the tokens that a cell lists, or None if it holds anything else."""
    value = decode(cell)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return list(map(as_cell, value))
    return None


def read_spans(
    column: LabelColumn, texts: Sequence[str], tokens: Sequence[str], task: Task, rename: Rename
) -> list[str]:
    """Return each row's entities as an answer, or "" for a row that has not been labelled.

    `tokens` holds each row's cell of tokens, which may be its text. `rename` gives tags' numbers their names.
    """
    rows = [_items(value) for value in column.values]
    marks: dict[int, list[Mark]] = {}
    for at, items in enumerate(rows):
        if any(isinstance(item, list | dict) for item in items):
            with column.reading(at, _FIX):
                marks[at] = _marks(items)
    if not marks and len(rows) > 1 and max(map(len, rows)) == 1:
        raise AlteronError(
            f"{column.table.path}: {column.name!r} holds one label a row, and no entities. {_FIX} "
            "If each row is a word, save it as CoNLL: a word and its tag on each line, and a blank line after a text."
        )
    marked = [(texts[at], each) for at, each in marks.items()]
    width = choose_count(column.table.path, marked)
    check_whole_words(column.table.path, marked, width)
    rows = _with_prefixes(rows)
    labels = []
    for at, (value, items, text) in enumerate(zip(column.values, rows, texts, strict=True)):
        if not text.strip() or (isinstance(value, str) and label_name(value) in NO_LABEL):
            labels.append("")
            continue
        with column.reading(at, _FIX):
            spans = place(text, marks[at], width) if at in marks else _tagged(items, tokens[at], text, rename)
            labels.append(task.read_label(spans, text))
    return labels


def _items(value: Any) -> list[Any]:
    """Return a cell's entities or tags as a list."""
    if isinstance(value, dict) and len(value) == 1:  # spaCy's {"entities": [...]}, or its one group of spans
        [value] = value.values()
    if isinstance(value, dict) and all(isinstance(each, list) for each in value.values()):  # as `datasets` stores them
        return [dict(zip(value, each, strict=True)) for each in zip(*value.values(), strict=False)]
    if isinstance(value, str):
        return value.replace(",", " ").split()
    return value if isinstance(value, list) else [value]


def _with_prefixes(rows: list[list[Any]]) -> list[list[Any]]:
    """Return each row's tags with B-PER for PER-B, if all are written that way. One alone may be a type, as PLAN-B."""
    tags = {item.upper() for items in rows for item in items if isinstance(item, str) and item not in NO_LABEL} - {"O"}
    if not all(map(_SUFFIXED.fullmatch, tags)) or all(map(_PREFIXED.fullmatch, tags)):
        return rows
    turned = {tag: f"{tag[-1]}-{tag[:-2]}" for tag in tags}
    return [[turned.get(str(item).upper(), item) for item in items] for items in rows]


def _marks(items: Sequence[Any]) -> list[Mark]:
    """Return entities that are given as lists or as dicts, without those that an annotator turned down."""
    marks = []
    for item in items:
        words = None
        if isinstance(item, dict):
            if item.get("answer") in ("reject", "ignore"):
                continue
            words = item["text"] if isinstance(item.get("text"), str) else None
            fields: list[Any] = [
                next((item[key] for key in keys if key in item), None) for keys in (_STARTS, _ENDS, _TYPES)
            ]
        else:
            fields = item[:3] if isinstance(item, list) else []
        if len(fields) != len(Span._fields) or None in fields or not all(as_cell(at).isdecimal() for at in fields[:2]):
            raise ValueError(f"{excerpt(item)} is not an entity")
        start, end, kinds = fields
        marks += [Mark(int(start), int(end), kind, words) for kind in (kinds if isinstance(kinds, list) else [kinds])]
    return marks


def _tagged(items: Sequence[Any], cell: str, text: str, rename: Rename) -> list[Span]:
    """Return the entities that tags mark, given the cell that lists their tokens or has them between spaces."""
    if not items:
        return []
    tokens = tokens_in(cell) or cell.split()
    if len(tokens) != len(items):
        raise ValueError(f"{len(items)} tags for {len(tokens)} tokens")
    offsets, end = [], 0
    for token in tokens:
        if (start := text.find(token, end)) < 0:
            raise ValueError(f"the token {excerpt(token)} is not in the text")
        end = start + len(token)
        offsets.append((start, end))
    spans = spans_of_tags([_tag(item, rename) for item in items], offsets)
    return [span for span in spans if span.start < span.end]


def _tag(item: Any, rename: Rename) -> str:
    tag = label_name(as_cell(item))
    if tag.isdecimal() and (tag := rename(tag)).isdecimal():
        raise ValueError(f"the tag {tag} has no name. Name each number, as in --labels 0=O 1=B-PER 2=I-PER")
    return re.sub("^M-", "I-", tag.upper()) if tag not in NO_LABEL else "O"  # M is the middle, in the scheme BMES
