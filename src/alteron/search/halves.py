"""Splitting the sources into a half to explore and a half to confirm."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import regex

from alteron.relations.protected import UNSPACED
from alteron.search.probes import in_turn
from alteron.sources.source import Source
from alteron.storage.hashing import hash_value
from alteron.task.inputs import Texts

_POOL, _PER_CLASS = 1000, 50  # as many as the guards' first look, so that both versions have answered most or all
SHORT = 12  # sources that are put first for being short
_FEWEST_WORDS = 5  # in one of those, or an edit of words would hardly touch it
_UNSPACED_WORD = regex.compile(rf"[{UNSPACED}]{{2}}")  # about, in a script without spaces
_TOKEN = re.compile(r"[A-Za-z]{1,7}|\d{1,3}|\S")
_SPECIAL_TOKENS = 2
_SENTENCE = 40  # tokens


def count_tokens(texts: Texts) -> int:
    """Return about how many tokens an input has. It uses no tokenizer, so it is the same for every model."""
    return _SPECIAL_TOKENS + sum(len(_TOKEN.findall(text)) for text in texts)


@dataclass(frozen=True)
class Halves:
    """The sources on which suspects are chosen, and those on which they are tested. Each has the classes in turn."""

    explore: Sequence[Source]
    """A few short ones come first, since they cost least."""
    confirm: Sequence[Source]


def split_sources(sources: Sequence[Source]) -> Halves:
    """Split a corpus's first sources, labelled ones before others, by a hash of their texts. None may repeat.

    The result depends on the corpus alone, so a baseline's snapshot can hold its answers before any candidate exists.
    """
    labelled = [source for source in sources if source.label is not None]
    traffic = [source for source in sources if source.label is None][: max(0, _POOL - len(labelled))]
    further = in_turn([members[:_PER_CLASS] for members in _by_class(labelled)])
    halves: tuple[list[Source], list[Source]] = [], []
    for source in {each.input_id: each for each in (*labelled[:_POOL], *further, *traffic)}.values():
        # Hypotheses on one premise go together.
        halves[int(hash_value(["half", source.text])[0], 16) % 2].append(source)
    return _arranged(*halves)


def _arranged(first: Sequence[Source], second: Sequence[Source]) -> Halves:
    explore, confirm = _by_class(first), _by_class(second)
    short = in_turn([sorted(members, key=_shortness) for members in explore])[:SHORT]
    return Halves([*short, *(source for source in in_turn(explore) if source not in short)], in_turn(confirm))


def relabelled(halves: Halves, source_of: Callable[[str], Source], in_order: bool) -> Halves:
    """Return the halves with each source as `source_of` has it, by id. Unless `in_order`, the classes take turns."""
    explore, confirm = ([source_of(each.input_id) for each in half] for half in (halves.explore, halves.confirm))
    return Halves(explore, confirm) if in_order else _arranged(explore, confirm)


def shortest_first(sources: Iterable[Source]) -> list[Source]:
    """Return the classes in turn, each with its shorter sources first. Those of a sentence or less keep their order."""
    by_length = sorted(sources, key=lambda source: max(_SENTENCE, count_tokens(source.texts)))
    return in_turn(_by_class(by_length))


def _shortness(source: Source) -> tuple[bool, int]:
    n_words = max(len(source.text.split()), len(_UNSPACED_WORD.findall(source.text)))
    return n_words < _FEWEST_WORDS, count_tokens(source.texts)


def _by_class(sources: Iterable[Source]) -> list[list[Source]]:
    """Return the sources of each class in their order, the largest class first."""
    classes = defaultdict(list)
    for source in sources:
        classes[source.label].append(source)
    return sorted(classes.values(), key=len, reverse=True)
