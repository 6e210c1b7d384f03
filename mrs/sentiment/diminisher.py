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
    choose_site,
    insert,
    is_attitude_verb,
    lacks_room,
    unused,
)
from .opinion import head_of, spelling, verdict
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

_REPLACED = word_set("very extremely incredibly")
_EMPHATIC = DEGREE_WORDS["emphatic"]
_WEIGHING = TURNS | {"despite"}
_NOT_AFTER = word_set("at but for how just not only quite simply so")


def transform(example: Example, rng: Random) -> Outcome:
    clashes = [reason for sentence in example.doc.sents for reason in [_clash(sentence)] * len(sentence)]
    alone = is_one_sentence(example.text)
    token = choose_site(example, rng, lambda word: _obstacle(word, alone) or clashes[word.i])
    if isinstance(token, Skip):
        return token
    adverb = rng.choice(unused(_adverbs_for(token), token))
    if word_at(token, -1) not in _REPLACED:
        return {"added": insert(example.text, adverb, token)}
    old = token.nbor(-1)
    return {"replaced": [*fix_article(example.text, old.idx, adverb), replace_token(old, adverb)]}


def _obstacle(token: Token, alone: bool) -> str:
    word = spelling(token)
    if is_attitude_verb(token) or (word not in _MILD_PRAISE and word not in _MILD_FAULTS):
        return "the opinion word cannot be softened"
    if _is_in_passing(token, alone):
        return "the opinion word is mentioned only in passing"
    if word_at(token, -1) in _REPLACED:
        doubled = word_at(token, -2) in MODIFIERS | _NOT_AFTER or word_at(token, -3) in _REPLACED
        return ALREADY_MODIFIED if doubled else ""
    # "Funny, fairly clever and wise" singles one word out, for no reason that a reader can see.
    in_list = word_at(token, -1) in (",", "and")
    return lacks_room(token) or (NO_ROOM if in_list else "")


def _is_in_passing(token: Token, alone: bool) -> bool:
    """A hedge suits what is asserted, and not what is taken for granted: "by the rules of a fairly good story"."""
    word = head_of(token)
    if word.dep_ != "amod":
        return False
    return word_at(token, -1) in ("'s", "’s") or not (alone or word.head.dep_ in ("attr", "dobj", "ROOT"))


def _clash(sentence: Span) -> str:
    """Why no word of the sentence can be softened, or ""."""
    if any(map(_is_emphatic, sentence)) or sum(token.lower_ in _REPLACED for token in sentence) > 1:
        return "the sentence is too emphatic to soften"
    # Where praise and blame are weighed, a softer word could tip the balance.
    sides = {verdict(token) for token in sentence} - {0}
    return "the sentence is mixed" if len(sides) > 1 or any(token.lower_ in _WEIGHING for token in sentence) else ""


def _is_emphatic(token: Token) -> bool:
    """A hedge jars beside these: "a fairly good masterpiece", "somewhat dull and painfully long"."""
    word = token.lower_
    if word in _EMPHATIC or (word == "what" and word_at(token, 1) in ("a", "an")):
        return True
    if word in EXTREME or token.pos_ == "NOUN":
        return bool(verdict(token))
    return (
        word.endswith("ly") and word not in _REPLACED and token.dep_ == "advmod" and token.head.pos_ in ("ADJ", "ADV")
    )


def _adverbs_for(token: Token) -> tuple[str, ...]:
    if spelling(token) in _MILD_PRAISE:
        return _FOR_PLAIN_PRAISE if spelling(token) in _PLAIN_PRAISE else _FOR_PRAISE
    return _FOR_FAULTS_AS_PREDICATES if head_of(token).dep_ == "acomp" else _FOR_FAULTS
