"""Remove the one negation that carries the opinion. The label must flip."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Example, Outcome, Skip

from ..inflection import inflect
from ..tokens import word_at
from ..wordlists import word_set
from .labels import POSITIVE, side_of
from .polarity import is_name, is_word, lemma
from .reversing.negated_opinion import AMOUNTS, negated_opinion
from .reversing.remainder import check_remainder, check_simple
from .reversing.token_edits import Changes, to_edits
from .scope import NEGATORS
from .vocabulary import ATTITUDE_VERBS

if TYPE_CHECKING:
    from spacy.tokens import Token

_NOT = word_set("not n't n’t nt never")
_DO = {"do": "VB", "does": "VBZ", "did": "VBD"}
_MODALS = {"ca": "can", "can": "can", "wo": "will", "will": "will", "would": "would"}
# These lean on the negation, and go with it.
_FILLERS = regex.compile(
    r"(?:(?:even|ever|once|exactly|quite|remotely|(?:all )?that|too|terribly|particularly|especially|at all"
    r"|in the least|the least bit) )*"
)
_CLOSERS = regex.compile(r"\b(?:at all|whatsoever|in the (?:least|slightest)|one bit)\b", regex.IGNORECASE)
_COMMENTS = word_set("alas fortunately luckily sadly thankfully unfortunately")
_AFFIRMATIVES = {"or": "and", "any": "perfect", "much": "perfect"}  # the last two stand only in "make ... sense"
_HAVING = word_set("be bring contain deliver feature find generate have offer provide share show")

_NO_OPINION = Skip("the negation denies no clear opinion")


def transform(example: Example, rng: Random) -> Outcome:
    """Return edits that remove a short text's only negation and affirm what it denied, or a `Skip`.

    "Not warm or clean" becomes "warm and clean", and "no charm" becomes "plenty of charm". What is denied must be an
    opinion on the other side from the label, and the words that stay must hold none.
    """
    side, doc = side_of(example.label), example.doc
    if isinstance(side, Skip):
        return side
    negators = [token for token in doc if token.lower_ in NEGATORS and not is_name(token)]
    if len(negators) != 1:
        return Skip("more than one negation" if negators else "no negation")
    if skip := check_simple(doc):
        return skip
    [negator] = negators
    if negator.lower_ == "no":
        changes = _remove_no(negator, -side)
    elif negator.lower_ == "nothing":
        changes = _remove_nothing(negator, -side)
    else:
        changes = _remove_not(negator, -side)
    if isinstance(changes, Skip):
        return changes
    for match in _CLOSERS.finditer(doc.text, negator.idx):
        changes |= {token.i: "" for token in doc if match.start() <= token.idx < match.end()}
    if doc[0].lower_ in _COMMENTS and word_at(doc[0], 1) == ",":
        changes |= {0: "", 1: ""}
    return check_remainder(doc, changes) or to_edits(doc, changes)


def _remove_not(negator: Token, side: int) -> Changes | Skip:
    """Return the changes that take out "not" or "never", and mend the verb, where it denies an opinion on `side`."""
    doc, start = negator.doc, _after_fillers(negator)
    if start is None or negator.lower_ not in _NOT:
        return _NO_OPINION
    affirmation = _affirm(start, side) or _affirm_amount(start, side)
    if not affirmation or (word_at(negator, -2) == "there" and start.lower_ in ("a", "an")):
        return _NO_OPINION  # "there is a good scene" is faint praise
    changes = dict.fromkeys(range(negator.i, start.i), "") | affirmation
    auxiliary = word_at(negator, -1)
    if auxiliary in _DO:
        if auxiliary == "do" and not any(token.dep_ == "nsubj" for token in doc[: negator.i]):
            return Skip("an imperative")
        verb = next((token for token in doc[start.i :] if token.pos_ != "ADV"), start)
        changes |= {negator.i - 1: "", verb.i: inflect(verb.lower_, _DO[auxiliary])}
    elif auxiliary in _MODALS:
        # "It can be good" promises little, where "I can recommend it" and "I would buy it again" are verdicts.
        if _MODALS[auxiliary] != "will" and lemma(start) != "recommend" and doc[max(affirmation)].lower_ != "again":
            return Skip("the opinion is only supposed")
        changes[negator.i - 1] = _MODALS[auxiliary]
    elif negator.lower_ == "never" and negator.i and lemma(negator.nbor(-1)) == "have" and side == POSITIVE:
        changes[negator.i] = "always"  # "I have liked it" is no English verdict
    elif auxiliary in ("ai", "sha"):
        return Skip("the auxiliary has no affirmative form")
    # "It just is not funny" would become "it just is funny".
    return changes | {token.i: "" for token in doc[: negator.i][-2:] if token.lower_ in ("just", "simply")}


def _after_fillers(negator: Token) -> Token | None:
    """Return the first token after a negator and any words that lean on it ("not even"), or None at the end."""
    rest = negator.doc[negator.i + 1 :]
    match = _FILLERS.match("".join(f"{token.lower_} " for token in rest))
    count = match[0].count(" ") if match else 0
    return rest[count] if count < len(rest) else None


def _affirm(start: Token, side: int) -> Changes:
    """Return the changes that affirm the opinion on `side` that is denied from `start` on. Empty if none is.

    What is "not warm or clean" becomes "warm and clean".
    """
    opinion = negated_opinion(start, side)
    if opinion is None:
        return {}
    if lemma(opinion[0]) in ATTITUDE_VERBS and any(token.lower_ in ("he", "she") for token in start.doc[: start.i]):
        return {}  # "she does not love him" retells the plot
    changes = {token.i: _AFFIRMATIVES.get(token.lower_, token.text) for token in opinion}
    last = next(token for token in reversed(start.doc) if is_word(token))
    if last.lower_ == "much" and last.i >= opinion.end and word_at(last, -1) not in ("so", "that", "as"):
        changes[last.i] = last.text if word_at(last, -1) == "very" else "a lot"
    elif (word_at(last, -1), last.lower_, lemma(opinion[0])) == ("to", "anyone", "recommend"):
        changes[last.i] = last.text
    return changes


def _affirm_amount(verb: Token, side: int) -> Changes:
    """Return the changes by which what does not "have much charm" has plenty of it. Empty for any other phrase."""
    if lemma(verb) not in _HAVING or not word_at(verb, 2):
        return {}
    quantity = verb.nbor()
    if [word_at(quantity, offset) for offset in range(3)] == ["a", "lot", "of"]:
        return _plenty(quantity.nbor(2), side, "of")
    return _plenty(quantity, side) if quantity.lower_ in ("any", "much", "many") else {}


def _plenty(quantity: Token, side: int, words: str = "plenty of") -> Changes:
    """Return the changes that put `words` in place of a quantifier. Empty unless a listed noun on `side` follows."""
    if AMOUNTS.get(word_at(quantity, 1)) != side:
        return {}
    changes = {quantity.i: words, quantity.i + 1: quantity.nbor().text}
    if word_at(quantity, 2) == "or" and AMOUNTS.get(word_at(quantity, 3)) == side:
        changes |= {quantity.i + 2: "and", quantity.i + 3: quantity.nbor(3).text}
    return changes


def _remove_no(negator: Token, side: int) -> Changes | Skip:
    """Return the changes that turn "no charm" into "plenty of charm", or "no sense" into "perfect sense"."""
    verb = lemma(negator.nbor(-1)) if negator.i else "be"
    if (verb, word_at(negator, 1), side) == ("make", "sense", POSITIVE):
        return {negator.i: "perfect"}
    if verb not in _HAVING:
        return _NO_OPINION
    return _plenty(negator, side) or _NO_OPINION


def _remove_nothing(negator: Token, side: int) -> Changes | Skip:
    """Return the changes that turn "nothing works" into "everything works", or "nothing to like" into "plenty ..."."""
    doc, start = negator.doc, _after_fillers(negator)
    if not negator.i and (negator.dep_ == "nsubj" or word_at(negator, 1) in ("about", "in")):
        for token in doc[1:]:
            if token.tag_ != "JJ" and (affirmation := _affirm(token, side)):
                return _NO_OPINION if doc[min(affirmation)].dep_ == "amod" else affirmation | {0: "everything"}
        return _NO_OPINION
    exists = any(token.dep_ == "expl" for token in doc[: negator.i])
    if exists and word_at(negator, 1) == "to" and ATTITUDE_VERBS.get(word_at(negator, 2)) == side:
        return {negator.i: "plenty", negator.i + 2: negator.nbor(2).text}
    if exists and start is not None and start.pos_ == "ADJ" and (affirmation := _affirm(start, side)):
        return dict.fromkeys(range(negator.i, start.i), "") | affirmation | {negator.i: "plenty that is"}
    return _NO_OPINION
