"""Whether a text is simple enough, and the rest of it plain enough, for a change of a few words to flip its label."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ...tokens import SUBJECTS, word_at
from ..polarity import compound_range, is_name, is_trouble, is_word, lemma, likely_side, whole_word
from ..scope import has_rating
from ..vocabulary import ADJECTIVES, NOUNS, PREDICATIVE, TWO_SIDED_DEGREES, read_kinds
from .antonym_choice import MANNER_OPPOSITES

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_MAX_TOKENS = 26
_MARKS = ".,!'’`\"“”-…"
_PLAIN = read_kinds(__file__, "plain_words")
_ALWAYS_PLAIN = _PLAIN["function word"] | _PLAIN["adverb"] | TWO_SIDED_DEGREES
_JUDGING_SUBJECTS = read_kinds(__file__, "opinion_keepers")["judging subject"]
_CLAUSE_BREAKS = read_kinds(__file__, "opinion_keepers")["clause break"]

_OTHER_CLAUSE = Skip("another clause may keep the opinion")


def check_simple(doc: Doc) -> Skip | None:
    """Return a `Skip` if a text is too complex for a change of a few words to flip it, or else None.

    It is if it is long, a question or without words, or has a clause break ("but", ";"), a rating or a symbol such as
    an emoji.
    """
    if len(doc) > _MAX_TOKENS:
        return Skip("too long for a few words to flip")
    if "?" in doc.text:
        return Skip("a question")
    words = [token.i for token in doc if is_word(token)]
    if not words:
        return Skip("no words")
    inner = doc[words[0] + 1 : words[-1]]
    if any(token.lower_ in _CLAUSE_BREAKS and not is_name(token) for token in inner):
        return _OTHER_CLAUSE
    # An emoji, an emoticon or a rating gives the opinion once more.
    if has_rating(doc.text) or any(not is_word(token) and token.text.strip().strip(_MARKS) for token in doc):
        return Skip("a symbol or an aside may keep the opinion")
    return None


def check_remainder(doc: Doc, changed: Collection[int]) -> Skip | None:
    """Return a `Skip` if the words that stay may keep the opinion, or else None.

    Each must be known to fit praise and complaint alike, and each main clause must hold a change. `changed` holds the
    indexes of the tokens whose sense the edits reverse.
    """
    rest = (token for token in doc if token.i not in changed and is_word(token))
    if not all(_is_plain(token, changed) for token in rest):
        return Skip("another word may keep the opinion")
    # "It is not good, it is a toy" complains twice, in plain words.
    unchanged_clauses = {token.i for token in doc if _heads_clause(token) and lemma(token) != "think"}
    for index in changed:
        for word in (doc[index], *doc[index].ancestors):
            if _heads_clause(word):
                unchanged_clauses.discard(word.i)
                break
    return _OTHER_CLAUSE if unchanged_clauses else None


def _heads_clause(token: Token) -> bool:
    """Tell whether a token is the verb of a clause that has its own subject, other than a relative clause."""
    is_verb = token.pos_ in ("VERB", "AUX") and token.dep_ in ("ROOT", "advcl", "ccomp", "conj", "parataxis")
    return is_verb and any(child.dep_ in SUBJECTS for child in token.lefts)


def _is_plain(token: Token, changed: Collection[int]) -> bool:
    """Tell whether a word is known to fit praise and complaint alike where it stands."""
    word = whole_word(token)
    if word in _ALWAYS_PLAIN or (word == "but" and not token.i):
        return True
    if word in _PLAIN["adjective"] and _classifies(token):
        return True
    if lemma(token) in _JUDGING_SUBJECTS or is_trouble(token):
        return False
    if _is_in_name(token):
        return not any(word in words for words in (ADJECTIVES, NOUNS, PREDICATIVE))
    if token.pos_ in ("VERB", "AUX") and lemma(token) in _PLAIN["verb"]:
        return True
    if token.pos_ == "VERB" and any(child.lower_ in MANNER_OPPOSITES and child.i in changed for child in token.rights):
        return not likely_side(token)  # "works perfectly" judges by its adverb
    if word in _PLAIN["noun"]:
        return token.pos_ != "VERB" or not likely_side(token)
    if token.pos_ not in ("NOUN", "PROPN") or word != token.lower_:
        return False
    return lemma(token) in _PLAIN["noun"] or (not likely_side(token) and _is_judged(token, changed))


def _classifies(adjective: Token) -> bool:
    """Tell whether an adjective names a kind, as in "a romantic comedy". In "romantic and witty" it praises."""
    first, end = compound_range(adjective)
    doc = adjective.doc
    precedes = end < len(doc) and is_word(doc[end]) and doc[end].lower_ not in ("and", "of")
    return precedes or word_at(doc[first], -1) in ("the", "its", "a")


def _is_in_name(token: Token) -> bool:
    """Tell whether a token is part of a name or a title."""
    # The tagger takes any rare word that opens a text for a name, and a headline capitalises every word.
    opens = token.is_title and token.pos_ == "PROPN" and token.dep_ in ("nsubj", "poss", "compound")
    named = is_name(token) or (opens and not likely_side(token) and word_at(token, 1) != ",")
    return named and any(word.is_lower and word.pos_ not in ("ADP", "DET", "CCONJ") for word in token.doc)


def _is_judged(noun: Token, changed: Collection[int]) -> bool:
    """Tell whether the noun names the thing that is judged. Products have too many names to list."""
    while noun.dep_ == "compound":
        noun = noun.head
    if noun.dep_ == "pobj":
        return any(word.dep_ in SUBJECTS for word in noun.ancestors)
    return noun.dep_ in SUBJECTS or (noun.dep_ == "dobj" and noun.head.i in changed)
