"""Replace one word with a synonym that fits whatever the sense."""

from __future__ import annotations

from collections import defaultdict
from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import is_editable

from ..articles import fix_article
from ..inflection import inflect
from ..tokens import replace_token, word_at
from ..wordlists import read_rows, read_words, word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

_SYNONYMS = {(part_of_speech, word): synonym for part_of_speech, word, synonym in read_rows(__file__, "synonyms")}
_LISTED = {word for _, word in _SYNONYMS}
_FIXED_PHRASES = frozenset(read_words(__file__, "fixed_phrases"))
_MODIFIERS = ("amod", "compound", "nmod")
_QUOTES = word_set("\" ' '' ` `` “ ” ‘ ’")
_NEARBY = 12  # tokens on either side, within which the synonym would be a repetition


def transform(example: Example, rng: Random) -> Outcome:
    """Replace one listed word by its synonym, inflected to fit: once in a single text, and everywhere in a pair.

    Skips if there is no listed word, or each is part of a name, a compound or a fixed phrase.
    """
    uses: dict[str, list[tuple[int, Token]]] = defaultdict(list)
    for part, doc in enumerate(example.docs):
        for token in doc:
            if _headword(token) in _LISTED:
                uses[_headword(token)].append((part, token))
    # Choosing a word before a place keeps "movie" from taking nearly every long review.
    for group in rng.sample(list(uses.values()), len(uses)):
        edits = _swap_all(example, group) if example.is_pair else _swap_one(example, group, rng)
        if edits:
            return edits
    return Skip("every word with a synonym is bound to its context" if uses else "no word with a safe synonym")


def _swap_one(example: Example, uses: list[tuple[int, Token]], rng: Random) -> list[Edit]:
    """Return the edits that replace one of a word's uses, chosen at random. Empty if none can be replaced."""
    for part, token in rng.sample(uses, len(uses)):
        word = _synonym(token, example.text)
        # "A film, and no mere movie" sets the two words against each other.
        if word and word not in map(_headword, token.doc[max(token.i - _NEARBY, 0) : token.i + _NEARBY]):
            return _swap(example, part, token, word)
    return []


def _swap_all(example: Example, uses: list[tuple[int, Token]]) -> list[Edit]:
    """Return the edits that replace all of a word's uses. Empty if one cannot be, or the synonym is there already.

    A premise and its hypothesis must go on using one word for one thing, and two words for two.
    """
    words = [_synonym(token, example.texts[part]) for part, token in uses]
    if not all(words) or any(_headword(token) == words[0] for doc in example.docs for token in doc):
        return []
    return [edit for (part, token), word in zip(uses, words, strict=True) for edit in _swap(example, part, token, word)]


def _swap(example: Example, part: int, token: Token, word: str) -> list[Edit]:
    """Return the edits that put a word, inflected, in a token's place, and mend the article before it."""
    form = inflect(word, token.tag_)
    return [*fix_article(example.texts[part], token.idx, form, part), replace_token(token, form, part)]


def _headword(token: Token) -> str:
    """Return the form in which a token would be listed. Comparatives stay as they are: "larger" is not listed."""
    return token.lemma_.lower() if token.pos_ in ("NOUN", "VERB") else token.lower_


def _synonym(token: Token, text: str) -> str:
    """Return the synonym's lemma, or "" if it may not fit here."""
    if _is_bound(token) or not is_editable(text, token.idx, token.idx + len(token)):
        return ""
    return _SYNONYMS.get((token.pos_, _headword(token)), "")


def _is_bound(token: Token) -> bool:
    """Tell whether the word is part of a name, a compound or a fixed phrase, or is quoted as a word."""
    before, after = word_at(token, -1), word_at(token, 1)
    if not token.is_lower and (not token.is_sent_start or (after and token.nbor().text[0].isupper())):
        return True
    if token.lower_ == "large" and token.dep_ not in ("amod", "acomp"):
        return True  # the name of a size: "I took a large"
    if {before, after} & {"-", "/"} or {before, after} <= _QUOTES:
        return True
    if token.pos_ in ("NOUN", "VERB") and token.dep_ in _MODIFIERS:
        return True
    # Any kind of movie is a film, but a "stock photo" or a "latchkey kid" keeps its noun.
    if token.pos_ == "NOUN" and before and token.nbor(-1).dep_ == "compound" and token.lemma_.lower() != "movie":
        return True
    if token.lower_ == "entire" and token.head.tag_ == "NNS":
        return True  # "the whole credits"
    phrases = [
        phrase for word in (token.lower_, token.lemma_.lower()) for phrase in (f"{before}_{word}", f"{word}_{after}")
    ]
    if token.dep_ == "amod":
        phrases.append(f"{token.lower_}_{token.head.lemma_.lower()}")
    return not _FIXED_PHRASES.isdisjoint(phrases) or any(child.dep_ == "prt" for child in token.rights)
