"""Negate the clause that carries the opinion. The label must flip."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import match_case

from ..articles import fix_article
from ..wordlists import word_set
from .clause import Clause, opinion_clause
from .flip import CLAUSE_BREAKS, MERELY_NEUTRAL, OTHER_OPINION, check_flip
from .labels import NEGATIVE, side_of
from .opinion import compound, lemma, spelling, verdict, word_at

if TYPE_CHECKING:
    from spacy.tokens import Token

# "Not extremely dull" denies the degree and leaves the opinion, so such adverbs go.
_DEGREES = word_set("""
    absolutely actually altogether certainly completely deeply definitely downright genuinely greatly highly indeed just
    kinda plain pretty quite rather really simply so somewhat strongly surely thoroughly totally truly utterly very
""")
_HEDGES = (("a", "bit"), ("a", "little"), ("a", "tad"), ("kind", "of"), ("sort", "of"))
# These name the respect in which a thing is judged, so they stay: "not visually striking".
_RESPECTS = word_set("dramatically emotionally intellectually psychologically technically visually")
# These read well in front of a negation: "is still not", "also does not".
_OUTSIDE = word_set("also basically essentially nevertheless nonetheless probably still ultimately")
# Plain "not" would leave room for "good, though not outstanding".
_HIGH_PRAISE = word_set("""
    astonishing astounding exceptional extraordinary incredible masterful masterly miraculous outstanding phenomenal
    priceless sensational spectacular stellar sublime timeless transcendent
""")
_DO = {"VBZ": "does", "VBP": "do", "VBD": "did"}
_MAX_REACH = 5  # tokens from the verb to a closing "at all"

_WORD_ORDER = Skip("word order would break")
_NEGATION = regex.compile(r"\b(?:not|never|no|cannot)\b|n['’]t\b", regex.IGNORECASE)
_AFTER_AUXILIARY = regex.compile(
    r"(?:\b(?:am|is|are|was|were|do|does|did|has|have|had|will|would|can|could|should)|['’](?:s|m|re|ve|ll|d))"
    r"\s+(?:(?:\L<outside>)\s+)?not\s",
    regex.IGNORECASE,
    outside=sorted(_OUTSIDE),
)


def transform(example: Example, rng: Random) -> Outcome:
    side = side_of(example.label)
    if isinstance(side, Skip):
        return side
    clause = opinion_clause(example.doc, side)
    if isinstance(clause, Skip):
        return clause
    dropped = _degree_words(clause)
    if skip := _check_order(clause, dropped) or check_flip(clause, side):
        return skip
    if any(word.lower_ == "so" for word in dropped) and any(word.is_alpha for word in example.doc[clause.end :]):
        return OTHER_OPINION  # "so dull that I left"
    negation = _add_not(clause, side) if _takes_not(clause) else _add_do_not(clause, side)
    return negation if isinstance(negation, Skip) else [*negation, *_drop(dropped), *_and_to_or(clause)]


def _takes_not(clause: Clause) -> bool:
    """Whether "not" can follow the finite verb. The parser also calls "feels" and "gets" auxiliaries."""
    finite = clause.finite
    is_auxiliary = finite.tag_ == "MD" or finite.lower_[0] in "'’" or lemma(finite) in ("have", "do")
    return lemma(finite) == "be" or (finite != clause.verb and is_auxiliary)


def _degree_words(clause: Clause) -> list[Token]:
    """Found from the right, so that each adverb of a run such as "merely very dull" finds the next one gone."""
    doc, start = clause.verb.doc, clause.finite.i
    while start - 1 > clause.subject.i and doc[start - 1].pos_ == "ADV":
        start -= 1
    # An adverb before a finite verb ("deftly captures") tells its manner, and is no degree.
    starts = {compound(word)[0] for word in clause.carriers if word != clause.finite}
    dropped: list[Token] = []
    for token in reversed(doc[start : clause.end - 1]):
        if compound(token) != (token.i, token.i + 1) or not token.whitespace_:
            continue
        if (token.lower_, word_at(token, 1)) in _HEDGES and token.i + 2 in starts and doc[token.i + 2].dep_ == "acomp":
            dropped += token.nbor(), token
        elif (token.i + 1 in starts and _is_degree(token)) or (token.lower_ in _DEGREES and token.dep_ != "amod"):
            dropped.append(token)
            starts.add(token.i)
    return dropped[::-1]


def _is_degree(token: Token) -> bool:
    if token.lower_ == "well":
        return word_at(token, 1).startswith("worth")
    return token.pos_ == "ADV" and token.lower_.endswith("ly") and token.lower_ not in _RESPECTS | _OUTSIDE


def _check_order(clause: Clause, dropped: list[Token]) -> Skip | None:
    """Only the opinion itself may follow "not", and few adverbs can stand in front of it."""
    doc, finite = clause.verb.doc, clause.finite
    before = [word for word in clause.verb.lefts if word.dep_ == "advmod" and clause.subject.i < word.i < finite.i]
    if any(word not in dropped and word.lower_ not in _OUTSIDE for word in before):
        return _WORD_ORDER
    if clause.verb == finite and not clause.predicates:
        return None
    opinion = min(compound(word)[0] for word in (*clause.carriers, *clause.predicates))
    lead = [word for word in doc[finite.i + 1 : opinion] if word not in dropped and word != clause.verb]
    if lead and lead[0].lower_ in _OUTSIDE and lead[0].i == finite.i + 1:
        del lead[0]
    if (lead and lead[0].is_punct) or any(word.nbor().is_punct for word in dropped):
        return _WORD_ORDER
    return _WORD_ORDER if any(map(_intrudes, lead)) else None


def _intrudes(word: Token) -> bool:
    adverbial = word.pos_ in ("ADV", "SCONJ") or word.dep_ == "advmod"
    return (adverbial and word.lower_ not in _RESPECTS) or word.lower_ in ("that", "such", "one")


def _add_not(clause: Clause, side: int) -> list[Edit] | Skip:
    finite = clause.finite
    anchor = finite.nbor() if word_at(finite, 1) in _OUTSIDE else finite
    if lemma(finite) != "be":
        return _finish(_after(anchor, "not"), clause, side)
    # "Not dull" can be faint praise or none at all, where "not at all dull" is praise.
    weak = side == NEGATIVE or all(spelling(word) in _HIGH_PRAISE for word in clause.carriers)
    return [_after(anchor, "not at all" if weak else "not")]


def _add_do_not(clause: Clause, side: int) -> list[Edit] | Skip:
    verb = clause.finite
    negated = match_case(f"{_DO[verb.tag_]} not {lemma(verb)}", verb.text)
    return _finish(Edit(verb.idx, verb.idx + len(verb), negated), clause, side)


def _finish(negation: Edit, clause: Clause, side: int) -> list[Edit] | Skip:
    """Close a negated complaint with "at all", because "I did not hate it" alone is a shrug."""
    if side != NEGATIVE or lemma(clause.verb) == "lack" or word_at(clause.verb, 1) == "to":
        return [negation]  # "does not lack charm" and "does not fail to charm" are praise already
    last = next(token for token in reversed(clause.verb.doc) if any(map(str.isalnum, token.text)))
    qualified = last.pos_ == "ADV" and last.lower_.endswith("ly") and last not in clause.carriers  # "fails badly"
    if qualified or last.i - clause.verb.i > _MAX_REACH:
        return MERELY_NEUTRAL
    return [negation, _after(last, "at all")]


def _after(token: Token, words: str) -> Edit:
    end = token.idx + len(token)
    return Edit(end, end, f" {words.upper() if token.doc.text.isupper() else words}")


def _drop(dropped: list[Token]) -> list[Edit]:
    edits = [Edit(word.idx, word.nbor().idx, "") for word in dropped]
    for word in dropped:
        if word.nbor(-1) not in dropped:
            edits += fix_article(word.doc.text, word.idx, next(t.text for t in word.doc[word.i :] if t not in dropped))
    return edits


def _and_to_or(clause: Clause) -> list[Edit]:
    """A thing that is "not quick and tidy" may still be one of the two."""
    return [
        Edit(child.idx, child.idx + len(child), match_case("or", child.text))
        for head in clause.predicates
        for child in head.rights
        if child.lower_ == "and" and child.i < clause.end
    ]


def validate(example: Example, followup: Followup) -> Skip | None:
    if len(_NEGATION.findall(followup.text)) != len(_NEGATION.findall(example.text)) + 1:
        return Skip("the change is not one added negation")
    if not _AFTER_AUXILIARY.search(followup.text):
        return Skip("the negation follows no auxiliary")
    start = next((edit.start for edit in followup.edits if _NEGATION.search(edit.replacement)), 0)
    removed = {edit.start for edit in followup.edits if not edit.replacement}
    side, closed = side_of(example.label), False
    for token in example.doc:
        closed = closed or (token.idx > start and (token.lower_ in CLAUSE_BREAKS or token.is_sent_start is True))
        if verdict(token) == side and token.idx not in removed and (closed or token.idx < start):
            return Skip("an opinion word lies outside the negation")
    return None
