"""Whether the predicate stands to the premise in a way that negation is sure to reverse."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ..wordlists import word_set
from .caption import is_caption
from .implied import implied_by
from .sentence import NEGATIVE, Clause
from .wording import is_content, lemma, readings

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_STEM = 5  # letters that two words share if one is derived from the other
# These add next to nothing to the words around them.
_VAGUE = word_set("""
    do make get go take use put give together other one another next near close front top body thing object item
    area place up down very engage participate locate there here
""")
_UNCERTAIN = word_set("""
    if unless whether may might could would should maybe perhaps probably possibly seem suppose guess claim allege
    allegedly reportedly hope wish like or ?
""")
# What follows these is taken for granted, and stays so under "not".
_PRESUPPOSING = word_set("""
    stop quit continue keep remain resume finish regret realize realise know remember forget notice discover admit
    aware glad lucky sorry proud surprised before after when why how
""")


def check_entailment(premise: Doc, clause: Clause) -> Skip | None:
    """People label a likely guess an entailment, and to deny a guess is no contradiction."""
    holds = _is_visible(premise, clause) if is_caption(premise) else _is_restated(premise, clause)
    return None if holds else Skip("the entailment may be only a likely guess")


def check_contradiction(premise: Doc, clause: Clause) -> Skip | None:
    predicate = clause.predicate
    if any(not _PRESUPPOSING.isdisjoint((token.lower_, lemma(token))) and _governs(token) for token in predicate):
        return Skip("the predicate takes something for granted")
    # "Not wet and cold" can be read as "neither", which still clashes with a premise that says "wet".
    known = _stems(readings(premise))
    if any(token.conjuncts and _is_among(token, known) for token in predicate):
        return Skip("coordination with unclear scope")
    if _echoes(premise, [_is_among(token, known) for token in predicate if is_content(token)]):
        return Skip("the hypothesis echoes the premise, so the label is in doubt")
    return None


def _echoes(premise: Doc, repeated: list[bool]) -> bool:
    """A paraphrase that was mislabelled a contradiction becomes a real one once it is negated."""
    if not repeated or NEGATIVE.search(premise.text):
        return False
    return all(repeated) or (sum(repeated) > len(repeated) / 2 and not is_caption(premise))


def _is_visible(premise: Doc, clause: Clause) -> bool:
    """Whether a caption shows all that the predicate says."""
    said = readings(premise)
    known = _stems(said | implied_by(said) | _VAGUE)
    return all(_is_among(token, known) for token in clause.predicate if is_content(token))


def _is_restated(premise: Doc, clause: Clause) -> bool:
    """Whether prose asserts the same verb of the same subject, and has all the predicate's words."""
    said = readings(premise)
    if not said.isdisjoint(_UNCERTAIN) or NEGATIVE.search(premise.text):
        return False
    if any((is_content(token) or token.pos_ == "ADP") and lemma(token) not in said for token in clause.predicate):
        return False
    verbs = (token for token in premise if lemma(token) == lemma(clause.root) and token.dep_ in ("ROOT", "conj"))
    return any(
        child.dep_ == clause.subject.dep_ and lemma(child) == lemma(clause.subject)
        for verb in verbs
        for child in verb.lefts
    )


def _governs(token: Token) -> bool:
    """In "runs after a ball", "after" is a direction."""
    return not (token.lower_ == "after" and token.head.lemma_ in ("run", "chase", "look"))


def _stems(words: set[str]) -> set[str]:
    return {word[:_STEM] for word in words} | {word.removesuffix("ing").removesuffix("er") for word in words}


def _is_among(token: Token, stems: set[str]) -> bool:
    return not stems.isdisjoint(_stems({lemma(token), token.lower_}))
