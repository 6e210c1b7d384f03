"""What cases can have in common."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from alteron.relations.protected import UNSPACED
from alteron.search.explain.cases import Case
from alteron.search.explain.characters import CHARACTERS
from alteron.search.explain.normal_forms import FORMS
from alteron.search.explain.tokenizers import Tokenizers, normalised
from alteron.task.inputs import Texts

# A mark of punctuation or an emoji can trigger a class as well as a word can.
WORD = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+|[^\w\s]", regex.VERSION1)

_DECILES = range(1, 10)
_FRAGMENTED = 1.5  # tokens a word
_SPECIAL = 2  # tokens that most tokenizers add to any input


class Trait(NamedTuple):
    kind: str
    value: str = ""


@lru_cache(maxsize=256)
def _words(texts: Texts) -> list[str]:
    return [word.casefold() for text in texts for word in WORD.findall(text)]


def length(texts: Texts) -> int:
    return sum(len(text.split()) for text in texts)


def traits_of(cases: Sequence[Case], tokenizers: Tokenizers) -> Iterator[set[Trait]]:
    lengths = sorted(length(case.trial.source) for case in cases)
    bounds = {lengths[len(lengths) * tenth // 10] for tenth in _DECILES} if cases else set()
    for case in cases:
        size = length(case.trial.source)
        yield {
            Trait("class", case.trial.label),
            Trait("slice", f"dataset={case.origin.dataset}"),
            *(Trait("slice", f"{name}={value}") for name, value in case.origin.slices.items()),
            *(Trait("longer" if size > bound else "shorter", str(bound)) for bound in bounds),
            *(Trait("word", word) for word in _words(case.shown)),
            *(Trait(form) for form in FORMS if normalised(case.shown, form) != case.shown),
            *(Trait("characters", name) for name, kind in CHARACTERS.items() if kind.are_in(case.shown)),
            *_of_edits(case),
            *_of_tokens(case, tokenizers),
        }


def _of_edits(case: Case) -> Iterator[Trait]:
    if not case.mr_id:
        return
    yield Trait("relation", case.mr_id)
    if case.variant:
        yield Trait("variant", f"{case.mr_id} ({case.variant})")
    for word in set(_words(case.shown)).difference(_words(case.trial.source)):
        yield Trait("word-added", word)
    for part, text in enumerate(case.trial.source):
        edits = [edit for edit in case.trial.edits if edit.part == part]
        touched = {at for edit in edits for at in range(edit.start, edit.end)}
        inserted = {edit.start for edit in edits if edit.start == edit.end}
        for found in WORD.finditer(text) if edits else ():
            start, end = found.span()
            if not (touched.isdisjoint(range(start, end)) and inserted.isdisjoint(range(start + 1, end))):
                yield Trait("word-edited", found[0].casefold())


def _of_tokens(case: Case, tokenizers: Tokenizers) -> Iterator[Trait]:
    if not tokenizers.new:
        return
    new = tokenizers.new.readings[case.shown]
    old = tokenizers.old.readings[case.shown] if tokenizers.old else None
    if tokenizers.cuts_sooner(case.shown):
        yield Trait("truncation")
    if new.unknown > (old.unknown if old else 0):
        yield Trait("unknown-tokens")
    if old and old.key != new.key and case.shown not in tokenizers.shortened:
        yield Trait("vocabulary")
    if new.count - _SPECIAL >= _FRAGMENTED * len(_words(case.shown)):
        yield Trait("fragmented-tokens")
