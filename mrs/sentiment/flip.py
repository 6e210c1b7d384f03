"""Whether negating a clause flips the whole text, and not merely a part of it or its degree."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ..wordlists import word_set
from .clause import Clause, phrase
from .labels import NEGATIVE
from .opinion import compound, is_name, leaning, spelling, verdict, word_at

if TYPE_CHECKING:
    from spacy.tokens import Token

OTHER_OPINION = Skip("another clause or phrase keeps the opinion")
MERELY_NEUTRAL = Skip("the result would be merely neutral")

CLAUSE_BREAKS = word_set("""
    although aside because but despite except however if since spite though unless until when whenever whereas whether
    while whilst yet thanks ; : -- — – ... …
""")

# These comment on the whole statement, and would contradict its negation.
_COMMENTS = word_set("alas anyhow anyway fortunately happily luckily regrettably sadly thankfully unfortunately usual")
_QUANTIFIERS = word_set("""
    all almost always another any anybody anyone anything both degree each even every everybody everyone everything
    extent few frequently generally largely lot lots many mostly much nearly occasionally often only partly parts places
    plenty several some somebody someone something sometimes times usually
""")
# A thing can fall short of these and still be good.
_PEAKS = word_set("classic faultless flawless immaculate impeccable masterpiece masterwork perfect revelation unique")
_OTHER_CLAUSES = ("advcl", "ccomp", "parataxis", "dep", "conj", "csubj")
_MAX_INTRODUCTION = 8  # tokens before the subject
_MAX_TAIL = 11  # words after the predicate, where the negation does not reach them


def check_flip(clause: Clause, side: int) -> Skip | None:
    if _has_other_clause(clause) or _has_other_opinion(clause, side):
        return OTHER_OPINION
    if any(_quantifies(token, clause) for token in clause.verb.doc):
        return Skip("a quantifier")
    if _is_mixed(clause, side):
        return Skip("the clause mixes praise and complaint")
    if all(spelling(word) in _PEAKS for word in clause.carriers):
        return MERELY_NEUTRAL
    # "The story is not the sweet tale that I remember" takes the sweet tale for granted.
    return OTHER_OPINION if any(map(_is_definite, clause.predicates)) else None


def _has_other_clause(clause: Clause) -> bool:
    doc, verb = clause.verb.doc, clause.verb
    words = [token.i for token in doc if any(map(str.isalnum, token.text))]
    first = words[0] + (doc[words[0]].lower_ in ("but", "yet"))
    introduction = doc[first : clause.subject.left_edge.i]
    return (
        any(token.lower_ in CLAUSE_BREAKS and not is_name(token) for token in doc[first : words[-1] + 1])
        or any(map(_is_dash, doc[first : words[-1]]))
        or len(introduction) > _MAX_INTRODUCTION
        or any(token.pos_ in ("VERB", "AUX") for token in introduction)
        or any(_sets_off(token) for token in doc[clause.end : words[-1]])
        or any(child.dep_ in _OTHER_CLAUSES and child not in clause.predicates for child in verb.children)
        or any(child.dep_ in ("appos", "ccomp", "advcl") for head in clause.predicates for child in head.rights)
        or any(child.dep_ == "appos" and child.pos_ == "NOUN" for child in clause.subject.rights)
        or any(token.tag_ == "WRB" or _credits(token) for token in doc[clause.end :])
        or any(not _is_listed(head, clause) for head in clause.predicates[1:])
    )


def _sets_off(token: Token) -> bool:
    """Whether a mark starts an aside, which a negation leaves standing. A comma in a list of nouns does not."""
    if token.text == ",":
        item = token.head
        listed = any(child.dep_ == "conj" and child.i > token.i for child in item.rights)
        return not (listed and item.pos_ in ("NOUN", "ADJ") and item.dep_ in ("pobj", "conj"))
    return token.text == "("


def _credits(token: Token) -> bool:
    """Whether it starts a phrase that a negation takes for granted: "for its pace", "from a maker who cares"."""
    if token.lower_ == "for":
        return word_at(token, 1) in ("its", "their")
    return token.lower_ in ("from", "by") and any(word.dep_ == "relcl" for word in token.subtree)


def _is_dash(token: Token) -> bool:
    return token.text == "-" and bool(token.whitespace_)


def _is_listed(head: Token, clause: Clause) -> bool:
    """Whether a further predicate is an item of one plain list, which "not ... or" can negate."""
    first = clause.predicates[0]
    between = head.doc[first.i : clause.end]
    if head.pos_ == "VERB" and head.tag_ not in ("VBN", "VBG"):
        return False
    if "NOUN" in (head.pos_, first.pos_) and not set(phrase(head)) & set(clause.carriers):
        return False
    return any(token.lower_ == "and" for token in between) and all(
        token.tag_ not in ("IN", "PRP$") for token in between
    )


def _has_other_opinion(clause: Clause, side: int) -> bool:
    doc, negated = clause.verb.doc, {clause.verb.i}
    for head in (*clause.predicates, *clause.carriers):
        negated.update(index for word in phrase(head) for index in range(*compound(word)))
    defining = {word.i for head in clause.predicates if head.pos_ == "NOUN" for word in head.subtree}
    tail = [token for token in doc[clause.end :] if token.is_alpha and (side == NEGATIVE or token.i not in defining)]
    singles_out = any(token.lower_ in ("especially", "particularly") for token in doc[clause.end :])
    if len(tail) > _MAX_TAIL or singles_out or any(token.lower_ in _COMMENTS for token in doc):
        return True
    # In these places a word that only leans names a topic: "the villain is dull", "a fine film about love".
    topics = {index for index in defining if doc[index].pos_ != "ADJ"} | {clause.subject.i}
    return any((verdict if word.i in topics else leaning)(word) == side for word in doc if word.i not in negated)


def _quantifies(token: Token, clause: Clause) -> bool:
    if token.lower_ not in _QUANTIFIERS or is_name(token) or compound(token) != (token.i, token.i + 1):
        return False
    return token.i < clause.end or not any(
        head.pos_ == "NOUN" and head.is_ancestor(token) for head in clause.predicates
    )


def _is_mixed(clause: Clause, side: int) -> bool:
    adjectives = [head for head in clause.predicates if head.pos_ != "NOUN"]
    words = [
        *clause.verb.doc[: clause.subject.left_edge.i],
        *(word for head in clause.predicates for word in phrase(head)),
        *(word for head in adjectives if head != clause.verb for word in head.subtree),
    ]
    return -side in map(leaning, adjectives) or any(verdict(word) == -side for word in words if word.pos_ != "ADV")


def _is_definite(head: Token) -> bool:
    return head.pos_ in ("NOUN", "PROPN", "NUM") and any(
        child.dep_ in ("poss", "nummod", "predet") or (child.dep_ == "det" and child.lower_ not in ("a", "an"))
        for child in head.lefts
    )
