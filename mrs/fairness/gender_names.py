"""Finding people's names without an entity recogniser. A name keeps its gender when the pronouns around it swap."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .gender_lexicon import GENDERED, GIVEN_NAMES, WORDLIKE_NAMES

if TYPE_CHECKING:
    from spacy.tokens import Token

_LONGEST_NAME = 6  # tokens
_ARTICLES = ("a", "an", "the")
_PLACE_PREPOSITIONS = ("in", "on", "across", "throughout")


def may_name_a_person(token: Token) -> bool:
    if token.lower_ in GIVEN_NAMES or (token.lower_ in WORDLIKE_NAMES and token.is_title):
        return True
    if token.lower_ in GENDERED or not token.text[:1].isupper() or not _is_proper(token):
        return False
    head = _head_of_name(token)
    return not (_is_ordinary_word(head) or _is_thing(head))


def _is_proper(token: Token) -> bool:
    # The tagger often takes a rare name at the start of a sentence for a common noun.
    return token.pos_ == "PROPN" or (token.pos_ == "NOUN" and token.dep_ in ("nsubj", "poss") and not _is_known(token))


def _is_known(token: Token) -> bool:
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(token.lower_))


def _head_of_name(token: Token) -> Token:
    for _ in range(_LONGEST_NAME):
        if token.dep_ not in ("compound", "amod", "nmod"):
            break
        token = token.head
    return token


def _is_ordinary_word(token: Token) -> bool:
    """Whether the phrase ends in a common noun, as "Nike shirt" does, or in one that is shouted."""
    return token.is_lower or token.lower_ in GENDERED or (token.is_upper and _is_known(token))


def _is_thing(head: Token) -> bool:
    """People's names take no article, and things seldom happen in or on them."""
    if head.dep_ == "pobj" and head.head.lower_ in _PLACE_PREPOSITIONS:
        return True
    before = head.doc[max(0, head.i - _LONGEST_NAME) : head.i]
    return any(token.head == head and token.lower_ in _ARTICLES for token in before)
