"""Soften an opinion word that agrees with the label. The opinion must keep its side, and not read as stronger."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Example, Outcome, Skip

from ..articles import fix_article
from ..tokens import replace_token, word_at
from ..wordlists import word_set
from .degree_sites import (
    ALREADY_MODIFIED,
    MODIFIERS,
    NO_ROOM,
    adverb_obstacle,
    choose_site,
    insert_adverb,
    is_attitude_verb,
    without_echoes,
)
from .polarity import compound_head, sure_side, whole_word
from .stance import TURNS, is_one_sentence
from .vocabulary import DEGREE_WORDS, EXTREME, read_kinds

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_SOFTENABLE = read_kinds(__file__, "softenable_adjectives")
_PLAIN_PRAISE = _SOFTENABLE["plain praise"]
_MILD_PRAISE = _SOFTENABLE["praise"] | _PLAIN_PRAISE
_MILD_FAULTS = _SOFTENABLE["fault"]

# "Mildly funny" and "a little charming" are complaints, so praise has adverbs of its own.
_FOR_PRAISE = ("fairly",)
_FOR_PLAIN_PRAISE = ("fairly", "reasonably")
_FOR_FAULTS = ("somewhat",)
_FOR_FAULTS_AS_PREDICATES = ("somewhat", "slightly", "a little", "a bit")

_STRONG_DEGREES = word_set("very extremely incredibly")
_EMPHATIC = DEGREE_WORDS["emphatic"]
_WEIGHING = TURNS | {"despite"}
_NOT_AFTER = word_set("at but for how just not only quite simply so")


def transform(example: Example, rng: Random) -> Outcome:
    """Return edits that soften one random opinion word with an adverb such as "fairly" or "somewhat", or a `Skip`.

    The variant is "replaced" if the adverb takes the place of "very", "extremely" or "incredibly", and otherwise
    "added". Words in a sentence that is emphatic or mixed are passed over.
    """
    sentence_obstacles: dict[int, str] = {}  # by token index
    for sentence in example.doc.sents:
        sentence_obstacles |= dict.fromkeys(range(sentence.start, sentence.end), _sentence_obstacle(sentence))
    is_lone_sentence = is_one_sentence(example.text)
    token = choose_site(example, rng, lambda word: _word_obstacle(word, is_lone_sentence) or sentence_obstacles[word.i])
    if isinstance(token, Skip):
        return token
    adverb = rng.choice(without_echoes(_adverbs_for(token), token))
    if word_at(token, -1) not in _STRONG_DEGREES:
        return {"added": insert_adverb(example.text, adverb, token)}
    old = token.nbor(-1)
    return {"replaced": [*fix_article(example.text, old.idx, adverb), replace_token(old, adverb)]}


def _word_obstacle(token: Token, is_lone_sentence: bool) -> str:
    """Return why this opinion word cannot be softened, or "" if it can."""
    word = whole_word(token)
    if is_attitude_verb(token) or (word not in _MILD_PRAISE and word not in _MILD_FAULTS):
        return "the opinion word cannot be softened"
    if _is_in_passing(token, is_lone_sentence):
        return "the opinion word is mentioned only in passing"
    if word_at(token, -1) in _STRONG_DEGREES:
        doubled = word_at(token, -2) in MODIFIERS | _NOT_AFTER or word_at(token, -3) in _STRONG_DEGREES
        return ALREADY_MODIFIED if doubled else ""
    if reason := adverb_obstacle(token):
        return reason
    # "Funny, fairly clever and wise" singles one word out, for no reason that a reader can see.
    return NO_ROOM if word_at(token, -1) in (",", "and") else ""


def _is_in_passing(token: Token, is_lone_sentence: bool) -> bool:
    """Tell whether an adjective is taken for granted, and not asserted.

    A hedge does not suit such a word: "by the rules of a fairly good story".
    """
    word = compound_head(token)
    if word.dep_ != "amod":
        return False
    return word_at(token, -1) in ("'s", "’s") or not (is_lone_sentence or word.head.dep_ in ("attr", "dobj", "ROOT"))


def _sentence_obstacle(sentence: Span) -> str:
    """Return why no word of the sentence can be softened, or ""."""
    if any(map(_is_emphatic, sentence)) or sum(token.lower_ in _STRONG_DEGREES for token in sentence) > 1:
        return "the sentence is too emphatic to soften"
    # Where praise and blame are weighed, a softer word could tip the balance.
    sides = {sure_side(token) for token in sentence} - {0}
    return "the sentence is mixed" if len(sides) > 1 or any(token.lower_ in _WEIGHING for token in sentence) else ""


def _is_emphatic(token: Token) -> bool:
    """Tell whether a hedge would jar beside the token: "a fairly good masterpiece", "a bit dull and painfully long"."""
    word = token.lower_
    if word in _EMPHATIC or (word == "what" and word_at(token, 1) in ("a", "an")):
        return True
    if word in EXTREME or token.pos_ == "NOUN":
        return bool(sure_side(token))
    gives_degree = token.dep_ == "advmod" and token.head.pos_ in ("ADJ", "ADV")
    return gives_degree and word.endswith("ly") and word not in _STRONG_DEGREES


def _adverbs_for(token: Token) -> tuple[str, ...]:
    """Return the softening adverbs that suit the word's side and its role in the sentence."""
    if whole_word(token) in _MILD_PRAISE:
        return _FOR_PLAIN_PRAISE if whole_word(token) in _PLAIN_PRAISE else _FOR_PRAISE
    return _FOR_FAULTS_AS_PREDICATES if compound_head(token).dep_ == "acomp" else _FOR_FAULTS
