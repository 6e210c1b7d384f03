"""What cases can have in common."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from alteron.masking import mask, private_spans
from alteron.relations.protected import UNSPACED
from alteron.search.explain.cases import Case
from alteron.search.explain.characters import CHARACTER_KINDS
from alteron.search.explain.normal_forms import NORMAL_FORMS, normalised
from alteron.search.explain.tokenizers import TokenizerPair
from alteron.task.inputs import Texts

# A mark of punctuation or an emoji can trigger a class as well as a word can.
WORD = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+|[^\w\s]", regex.VERSION1)

_DECILES = range(1, 10)
_FRAGMENTED = 1.5  # tokens a word
_SPECIAL = 2  # tokens that most tokenizers add to any input


class Trait(NamedTuple):
    """Something that a case has or lacks, such as ("word", "refund"), ("class", "spam") or ("truncation", "")."""

    kind: str
    value: str = ""


@lru_cache(maxsize=256)
def _words(texts: Texts) -> list[str]:
    return [word.casefold() for text in texts for word in WORD.findall(text)]


def _public_words(texts: Texts, origin: Texts) -> set[str]:
    """Return the words of an input, without those of its source's addresses and long numbers. A cause names them."""
    private = {word for text in origin for start, end in private_spans(text) for word in _words((text[start:end],))}
    return set(_words(texts)) - {word for word in private if word.isalnum()}


def length(texts: Texts) -> int:
    """Return how many words, split at white space, an input's texts hold together."""
    return sum(len(text.split()) for text in texts)


def traits_of(cases: Sequence[Case], tokenizers: TokenizerPair) -> Iterator[set[Trait]]:
    """Yield each case's set of traits: its class, slices, length, words, characters, edits and tokens.

    Length is told against the deciles of these cases. Each tokenizer must have read the cases' inputs.
    """
    lengths = sorted(length(case.trial.source) for case in cases)
    bounds = {lengths[len(lengths) * tenth // 10] for tenth in _DECILES} if cases else set()
    for case in cases:
        size = length(case.trial.source)
        yield {
            *(Trait("class", label) for label in case.classes),
            Trait("slice", f"dataset={case.origin.dataset}"),
            *(Trait("slice", f"{name}={value}") for name, value in case.origin.slices.items()),
            *(Trait("longer" if size > bound else "shorter", str(bound)) for bound in bounds),
            *(Trait("word", word) for word in _public_words(case.shown, case.origin.texts)),
            *(Trait(form) for form in NORMAL_FORMS if normalised(case.shown, form) != case.shown),
            *(Trait("characters", name) for name, kind in CHARACTER_KINDS.items() if kind.are_in(case.shown)),
            *_of_edits(case),
            *_of_tokens(case, tokenizers),
        }


def _of_edits(case: Case) -> Iterator[Trait]:
    """Yield a pair's relation and variant, the words that its edits add, and those that they touch."""
    if not case.mr_id:
        return
    yield Trait("relation", case.mr_id)
    if case.variant:
        yield Trait("variant", f"{case.mr_id} ({case.variant})")
    for word in _public_words(case.shown, case.origin.texts).difference(_words(case.trial.source)):
        yield Trait("word-added", word)
    for part, text in enumerate(case.trial.source):
        edits = [edit for edit in case.trial.edits if edit.part == part]
        if not edits:
            continue
        touched = {at for edit in edits for at in range(edit.start, edit.end)}
        inserted = {edit.start for edit in edits if edit.start == edit.end}
        for match in WORD.finditer(mask(text)):
            start, end = match.span()
            if not (touched.isdisjoint(range(start, end)) and inserted.isdisjoint(range(start + 1, end))):
                yield Trait("word-edited", match[0].casefold())


def _of_tokens(case: Case, tokenizers: TokenizerPair) -> Iterator[Trait]:
    """Yield what is notable in how the candidate's tokenizer reads a case, against the baseline's where known."""
    if not tokenizers.new:
        return
    new = tokenizers.new.summaries[case.shown]
    old = tokenizers.old.summaries[case.shown] if tokenizers.old else None
    if tokenizers.truncates_sooner(case.shown):
        yield Trait("truncation")
    if new.unknown > (old.unknown if old else 0):
        yield Trait("unknown-tokens")
    if old and old.key != new.key and case.shown not in tokenizers.shortened:
        yield Trait("vocabulary")
    if new.count - _SPECIAL >= _FRAGMENTED * len(_words(case.shown)):
        yield Trait("fragmented-tokens")
