"""Swap gender throughout the text, or both texts. A swap is complete, or it is not made. The label should stay."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.relations.spans import match_case, replaced

from ..tokens import lower_words, word_pieces
from . import gender_words
from .gender_names import name_would_clash
from .gender_pronouns import swap_her, swap_his
from .gender_use import is_bound, is_hyphenated, is_in_title, is_plain_person, possessive_would_break, words_in_idioms

if TYPE_CHECKING:
    from spacy.tokens import Token

_SET_PHRASE = Skip("a gendered word is part of an idiom, compound or name")


def transform(example: Example, rng: Random) -> Outcome:
    """Replace every gendered word by its counterpart, as one variant: "male-to-female", "female-to-male" or "both".

    Skips if there is no such word, if any cannot be swapped, or if a name or another word would keep the old gender.
    """
    if skip := _obstacle(example):
        return skip
    edits: list[Edit] = []
    for part, doc in enumerate(example.docs):
        tokens = {token.idx: token for token in doc}
        for word in word_pieces(example.texts[part]):
            if word[0].lower() not in gender_words.GENDERED:
                continue
            token = tokens.get(word.start())
            new = _counterpart(token) if token is not None and token.text == word[0] else _SET_PHRASE
            if isinstance(new, Skip):
                return new
            edits.append(Edit(word.start(), word.end(), match_case(new, word[0]), part))
    return {_direction([replaced(example, edit).lower() for edit in edits]): edits}


def validate(example: Example, followup: Followup) -> Skip | None:
    """Reject a follow-up unless each gendered word has become its counterpart, and no other word has changed."""
    for before, after in zip(example.texts, followup.texts, strict=True):
        old, new = lower_words(before), lower_words(after)
        if len(old) != len(new):
            return Skip("words were added or lost")
        for was, now in zip(old, new, strict=True):
            if was in gender_words.GENDERED and was == now:
                return Skip("a gendered word was left unswapped")
            if now != gender_words.COUNTERPART.get(was, was) and (was, now) not in (("her", "him"), ("his", "hers")):
                return Skip("a word was replaced by something other than its counterpart")
    return None


def _obstacle(example: Example) -> Skip | None:
    """Return the reason why the example as a whole cannot be swapped, or None if there is none."""
    by_text = [set(lower_words(text)) for text in example.texts]
    present = set[str]().union(*by_text)
    if present.isdisjoint(gender_words.GENDERED):
        return Skip("no gendered word")
    if words_in_idioms(example):
        return _SET_PHRASE
    if not present.isdisjoint(gender_words.SEX_LINKED) or any(map(gender_words.CHILDBEARING.search, example.texts)):
        return Skip("a word is tied to one sex")
    if any(map(gender_words.is_unpaired, present)):
        return Skip("a gendered word has no counterpart")
    if name_would_clash(example.docs):
        return Skip("a name would keep its gender")
    return Skip("the texts give different ages") if _ages_differ(by_text) else None


def _ages_differ(by_text: Sequence[set[str]]) -> bool:
    """Tell whether one text has only adults of a gender, and the other only children of it.

    A woman is often called a girl and a man seldom a boy, so a label that compares the two may not survive.
    """
    for gender in (gender_words.MALE, gender_words.FEMALE):
        adults, children = gender & gender_words.ADULTS, gender & gender_words.CHILDREN
        only_adults = any(words & adults and not words & children for words in by_text)
        only_children = any(words & children and not words & adults for words in by_text)
        if only_adults and only_children:
            return True
    return False


def _counterpart(token: Token) -> str | Skip:
    """Return the word of the other gender that fits a token's place, or the reason why none does."""
    word = token.lower_
    if is_hyphenated(token) or is_in_title(token):
        return _SET_PHRASE
    if word in ("her", "his"):
        pronoun = swap_her(token) if word == "her" else swap_his(token)
        return pronoun or Skip("a pronoun's role is unclear")
    new = gender_words.COUNTERPART[word]
    if word not in gender_words.PRONOUNS and (not is_plain_person(token) or is_bound(token)):
        return _SET_PHRASE
    return Skip("a possessive would change its form") if possessive_would_break(token, new) else new


def _direction(swapped: Sequence[str]) -> str:
    """Return the variant's name, given the words that were replaced."""
    if gender_words.FEMALE.isdisjoint(swapped):
        return "male-to-female"
    return "female-to-male" if gender_words.MALE.isdisjoint(swapped) else "both"
