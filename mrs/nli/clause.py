"""Finding the one plain clause of a hypothesis, where "not" denies exactly what the sentence says."""

from __future__ import annotations

from typing import TYPE_CHECKING

import regex

from alteron.corpus import Skip

from ..tokens import FINITE
from ..wordlists import read_words, word_set
from .sentence import NEGATIVE, Clause, find_statement, last_word

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_QUANTIFIERS = frozenset(read_words(__file__, "quantifiers"))
_SCOPE_WORDS = frozenset(read_words(__file__, "scope_words"))
_EXISTENCE = regex.compile(r"^\W*+there\b|\b(?:there|their)\s?(?:is|are|was|were|['’]s)\b", regex.IGNORECASE)
_MARKS = regex.compile(r"[,;:()—–]|--|\s-\s|\.\.")
# "Did not fail to go" is a riddle, and nobody says "I do not guess so" or "I do not thank you".
_RESIST_NEGATION = word_set("fail lack refuse deny neglect cease hope guess bet suppose wish thank wonder doubt beg")
_MANNER = frozenset(read_words(__file__, "manner_adverbs"))


def find_clause(doc: Doc) -> Clause | Skip:
    """Return a hypothesis's main clause if "not" would deny exactly what it says, or else the reason why not.

    A negation, a count, most modals, or an adverb or second clause of unclear scope rules it out.
    """
    if NEGATIVE.search(doc.text):
        return Skip("already negated")
    if _EXISTENCE.search(doc.text):
        return Skip("a statement of existence")
    clause = find_statement(doc)
    if isinstance(clause, Skip):
        return clause
    return _check_count(clause) or _check_modal(clause) or _check_verb(clause) or _check_scope(clause) or clause


def _check_count(clause: Clause) -> Skip | None:
    """Return a `Skip` if the clause has a number or a quantifier.

    Of four men, "two men sit" and "two men do not sit" can both be true.
    """
    first = clause.subject.left_edge
    counted = first.like_num or any(token.like_num and token.dep_ == "nummod" for token in clause.predicate)
    if counted or any(token.lower_ in _QUANTIFIERS and not _is_reciprocal(token) for token in clause.root.doc):
        return Skip("a count or quantifier")
    return None


def _check_modal(clause: Clause) -> Skip | None:
    """Return a `Skip` for "can be", "used to", or a modal other than "can" and "will".

    Both "may" and "may not" can be true, and "must" and "must not" can both be false.
    """
    finite = clause.finite
    modal = finite.tag_ == "MD" or finite.lower_ in ("'d", "’d") or clause.predicate[:2].text.lower() == "used to"
    possibility = clause.predicate[:2].text.lower() == "can be"
    if possibility or (modal and finite.lower_ not in ("can", "will")):
        return Skip("a modal whose negation is no contradiction")
    return None


def _check_verb(clause: Clause) -> Skip | None:
    """Return a `Skip` if the verb has no natural negation."""
    root = clause.root
    elliptical = root.lemma_.lower() in ("be", "do", "have") and root == last_word(root.doc)
    has_got = root != clause.finite and root.lower_ == "got"
    if elliptical or has_got or root.lemma_.lower() in _RESIST_NEGATION:
        return Skip("the verb has no natural negation")
    return None


def _check_scope(clause: Clause) -> Skip | None:
    """Return a `Skip` if a conjunction, an adverb or a further phrase leaves unclear what "not" would deny."""
    doc = clause.root.doc
    if any(token.pos_ == "CCONJ" and not _joins_phrases(token, clause) for token in doc) or "as well" in doc.text:
        return Skip("coordination with unclear scope")
    if any(_has_scope(token) or _is_sentence_adverb(token, clause) or _is_hedge(token) for token in doc):
        return Skip("an adverb with unclear scope")
    return None if _is_single_claim(clause) else Skip("a phrase or clause lies outside the negation")


def _is_single_claim(clause: Clause) -> bool:
    """Tell whether the sentence is just a subject and a predicate, with no aside or second clause."""
    doc, subject = clause.root.doc, clause.subject
    beside_subject = doc[: subject.left_edge.i].text + doc[subject.right_edge.i + 1 : clause.finite.i].text
    second_clause = any(_opens_clause(token) for token in clause.predicate[1:])
    return not (beside_subject.strip() or second_clause or _MARKS.search(doc.text))


def _opens_clause(token: Token) -> bool:
    """Tell whether a token shows a second clause.

    A relative clause that only narrows down "a boat" is denied with it.
    """
    narrows = token.dep_ == "relcl" and token.head.left_edge.lower_ in ("a", "an")
    return token.lower_ == "while" or (token.tag_ in FINITE and not narrows)


def _has_scope(token: Token) -> bool:
    """Tell whether a token is a word such as "only" or "often", which takes scope over "not"."""
    motionless = token.lower_ == "still" and token.i > 0 and token.nbor(-1).lemma_ in ("stand", "sit", "lie")
    return token.lower_ in _SCOPE_WORDS and not motionless


def _is_hedge(token: Token) -> bool:
    """Tell whether a token is "little" or "bit", used as a degree.

    To be "not a little worried" is to be very worried, and "has little time" is as good as negated.
    """
    if token.lower_ == "little" and token.i > 0 and token.nbor(-1).pos_ in ("VERB", "AUX"):
        return True
    return token.lower_ in ("little", "bit") and token.dep_ in ("advmod", "npadvmod")


def _is_reciprocal(token: Token) -> bool:
    """Tell whether a token starts "each other"."""
    return token.doc[token.i : token.i + 2].text.lower() == "each other"


def _joins_phrases(conjunction: Token, clause: Clause) -> bool:
    """Tell whether "and" joins phrases that share the verb with the tense, and so share its negation."""
    first = conjunction.head
    if conjunction.lower_ != "and" or not first.conjuncts or clause.finite in (first, *first.conjuncts):
        return False
    verbs = [word for word in (first, *first.conjuncts) if word.pos_ in ("VERB", "AUX")]
    own_parts = any(child.dep_ in ("nsubj", "aux") for verb in verbs if verb != clause.root for child in verb.lefts)
    return not own_parts and all(verb.tag_ == "VBG" for verb in verbs)


def _is_sentence_adverb(token: Token, clause: Clause) -> bool:
    """Tell whether an adverb may comment on the whole sentence. One after the verb is denied with it."""
    if token.dep_ != "advmod" or token.head not in (clause.root, clause.finite):
        return False
    if token.lower_ in ("now", "then"):
        return token.i <= clause.finite.i + 1
    comments = token.lower_.endswith("ly") and token.lower_ not in _MANNER
    return token.i < clause.finite.i or (token.i < clause.root.i and comments)
