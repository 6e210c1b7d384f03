"""Which words could stand in for an opinion word, where it stands, and say the opposite."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...inflection import inflect
from ...tokens import word_at
from ...wordlists import word_set
from ..lexicon import HEDGES
from ..opinion import head_of, is_name, is_set_phrase, lemma, spelling
from . import antonym_lexicon as lexicon
from .antonym_lexicon import Opposites
from .plain_words import DEGREES

if TYPE_CHECKING:
    from spacy.tokens import Token

# "Good at" and "funny that" relate two things, and the opposite seldom takes the same preposition.
_COMPLEMENTS = word_set("about as at by for of that to with")
_SENSES = word_set("behold look read use watch")
_PLAIN_DEGREE = Opposites(0, ("truly", "thoroughly"))


def opposites_of(token: Token) -> Opposites | None:
    """`token` is the first of its compound."""
    word, last = spelling(token), head_of(token)
    after = word_at(last, 1)
    if is_set_phrase(token):
        return None
    if word in lexicon.MANNERS and (after in lexicon.DEEDS or _closes_clause(token)):
        return lexicon.MANNERS[word]
    if word in lexicon.ONE_SIDED_DEGREES:
        return _PLAIN_DEGREE if after and _adjectives(last.nbor()) else None
    if word in lexicon.SUPERLATIVES:
        ranks = word_at(token, -1) == "the" or not token.i
        return lexicon.SUPERLATIVES[word] if ranks and _ranks_works(token.head) else None
    if word in lexicon.NOUNS:
        return lexicon.NOUNS[word] if _is_verdict(token, last) else None
    return _adjectives(token) or (_verbs(token) if token.pos_ == "VERB" and word == token.lower_ else None)


def _closes_clause(adverb: Token) -> bool:
    return lemma(adverb.head) in ("work", "perform", "run", "clean") and adverb.head.i < adverb.i


def _ranks_works(noun: Token) -> bool:
    """To call a scene or a part "the best" leaves the verdict on the whole work open."""
    return lemma(noun) in lexicon.WORKS or lemma(noun) in lexicon.FOODS


def _adjectives(token: Token) -> Opposites | None:
    word, last = spelling(token), head_of(token)
    if _governs(last) or _is_presupposed(token):
        return None
    if f"{word_at(token, -2)} {word_at(token, -1)}" in HEDGES and token.dep_ != "amod":
        return None  # "a bit delicious"
    if word_at(token, -1) in ("a", "an") and word_at(last, 1) in ("", ".", "!"):
        return None  # "an original" is a noun
    if token.pos_ == "VERB" and any(child.dep_ in ("dobj", "prt") for child in token.rights):
        return None
    if word in lexicon.TASTES and any(lemma(other) in lexicon.FOODS for other in token.doc):
        return lexicon.TASTES[word]
    is_predicate = token.pos_ == "ADJ" and token.dep_ in ("acomp", "conj", "ROOT")
    is_predicate &= word_at(token, -1) not in lexicon.ADJECTIVES  # "great fun" has a noun
    return (lexicon.PREDICATES.get(word) if is_predicate else None) or lexicon.ADJECTIVES.get(word)


def _governs(word: Token) -> bool:
    after = word_at(word, 1)
    return after in _COMPLEMENTS and not (after == "to" and word_at(word, 2) in _SENSES)


def _is_presupposed(adjective: Token) -> bool:
    """In "recalls the great Fellini" and "her masterful Orlando", the word belongs to something else."""
    noun = adjective.head
    if any(map(is_name, adjective.doc[max(adjective.i - 1, 0) : adjective.i + 2])):
        return True
    return adjective.dep_ == "amod" and (is_name(noun) or (noun.dep_ == "pobj" and word_at(adjective, -1) == "the"))


def _is_verdict(noun: Token, last: Token) -> bool:
    """Whether the thing is called this, as against having it or being about it: "is a delight", not "with delight"."""
    counted = any(child.lower_ in ("a", "an") for child in noun.lefts)
    of_a = word_at(last, 1) == "of" and word_at(last, 2) in ("a", "an")
    return counted and noun.dep_ in ("ROOT", "attr") and (of_a or not _governs(last))


def _verbs(verb: Token) -> Opposites | None:
    subject = next((child.lower_ for child in verb.lefts if child.dep_ == "nsubj"), None)
    objects = [child for child in verb.rights if not child.is_punct and child.lower_ not in DEGREES]
    if found := lexicon.ATTITUDE_VERBS.get(lemma(verb)):
        # "She loves him" retells the plot.
        is_ours = subject in ("i", "we", "you", "everyone") or verb.doc[0].lower_ in ("my", "our")
        fits = is_ours and bool(objects) and objects[0].dep_ == "dobj"
    elif found := lexicon.EFFECT_VERBS.get(lemma(verb)):
        fits = subject not in (None, "i", "we") and all(word.lower_ in ("me", "us") for word in objects)
    else:
        return None
    return Opposites(found.side, tuple(inflect(choice, verb.tag_) for choice in found.choices)) if fits else None
