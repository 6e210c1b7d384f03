"""Whether the predicate stands to the premise in a way that negation is sure to reverse."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ..wordlists import read_rows, read_words, word_set
from .caption import is_caption
from .sentence import NEGATIVE, Clause
from .wording import is_content, lemma, readings

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_STEM = 5  # letters that two words share if one is derived from the other
_IMPLIED = [(word_set(implied), word_set(cues)) for implied, cues in read_rows(__file__, "implied")]
_VAGUE = frozenset(read_words(__file__, "vague"))
_UNCERTAIN = frozenset(read_words(__file__, "uncertain"))
_PRESUPPOSING = frozenset(read_words(__file__, "presupposing"))


def check_entailment(premise: Doc, clause: Clause) -> Skip | None:
    """Return a `Skip` unless the premise plainly shows or restates all of the hypothesis's predicate.

    People label a likely guess an entailment, and to deny a guess is no contradiction.
    """
    holds = _is_visible(premise, clause) if is_caption(premise) else _is_restated(premise, clause)
    return None if holds else Skip("the entailment may be only a likely guess")


def check_contradiction(premise: Doc, clause: Clause) -> Skip | None:
    """Return a `Skip` if the negated hypothesis might still contradict the premise, and otherwise None.

    That is so if its predicate takes something for granted, has a coordination that the premise partly shares, or
    echoes the premise.
    """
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
    """Tell whether the predicate mostly repeats the premise, given whether each of its content words does.

    A paraphrase that was mislabelled a contradiction becomes a real one once it is negated.
    """
    if not repeated or NEGATIVE.search(premise.text):
        return False
    return all(repeated) or (sum(repeated) > len(repeated) / 2 and not is_caption(premise))


def _is_visible(premise: Doc, clause: Clause) -> bool:
    """Tell whether a caption shows all that the predicate says."""
    premise_words = readings(premise)
    known = _stems(premise_words | _implied_by(premise_words) | _VAGUE)
    return all(_is_among(token, known) for token in clause.predicate if is_content(token))


def _implied_by(words: set[str]) -> set[str]:
    """Return the words that go without saying, given these: "outdoors" for "beach"."""
    return {word for implied, cues in _IMPLIED if not cues.isdisjoint(words) for word in implied}


def _is_restated(premise: Doc, clause: Clause) -> bool:
    """Tell whether prose asserts the same verb of the same subject, and has all the predicate's words."""
    premise_words = readings(premise)
    if not premise_words.isdisjoint(_UNCERTAIN) or NEGATIVE.search(premise.text):
        return False
    if any(
        (is_content(token) or token.pos_ == "ADP") and lemma(token) not in premise_words for token in clause.predicate
    ):
        return False
    verbs = (token for token in premise if lemma(token) == lemma(clause.root) and token.dep_ in ("ROOT", "conj"))
    return any(
        child.dep_ == clause.subject.dep_ and lemma(child) == lemma(clause.subject)
        for verb in verbs
        for child in verb.lefts
    )


def _governs(token: Token) -> bool:
    """Tell whether a word that can presuppose does so here. In "runs after a ball", "after" is a direction."""
    return not (token.lower_ == "after" and token.head.lemma_ in ("run", "chase", "look"))


def _stems(words: set[str]) -> set[str]:
    """Return rough stems of the words: their first letters, and each without "-ing" or "-er"."""
    return {word[:_STEM] for word in words} | {word.removesuffix("ing").removesuffix("er") for word in words}


def _is_among(token: Token, stems: set[str]) -> bool:
    """Tell whether a token or its lemma has one of the stems."""
    return not stems.isdisjoint(_stems({lemma(token), token.lower_}))
