"""Splitting a short review into its claims: a subject, a finite verb, and what is said of the subject.

The parser finds the subjects and verbs. Word order does the rest, because the parser often misreads a critic's phrases.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ...tokens import FINITE, SUBJECTS, word_at
from ...wordlists import word_set
from ..polarity import is_name, is_word, lemma
from ..scope import NEGATORS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_FRAGMENT = Skip("a fragment or an imperative")
_SUPPOSED = Skip("the opinion is only supposed")
COMPARISON = Skip("a comparison")

_MAX_TOKENS = 40
_JOINS = word_set("and , ;")
_WILLING = word_set("can would 'd ’d")
_FUTURE = word_set("will 'll ’ll")


@dataclass(frozen=True)
class Claim:
    """One main clause: its subject, its verb, and what follows the verb."""

    subject: Span
    finite: Token
    """The verb itself, or its first auxiliary."""
    verb: Token
    rest: Span
    """From the verb to the claim's last word."""


def find_claims(doc: Doc) -> list[Claim] | Skip:
    """Return the main clauses of a one-sentence text, in order: one, or several that "and", "," or ";" joins.

    Return a `Skip` for a text that is long, several sentences, a fragment, a question, a comparison, already negated or
    only supposed.
    """
    if len(doc) > _MAX_TOKENS:
        return Skip("too long for one clause to flip")
    if skip := _check_words(doc):
        return skip
    roots = [token for token in doc if token.dep_ == "ROOT" and any(word.is_alpha for word in token.subtree)]
    if len(roots) != 1:
        return Skip("more than one sentence") if roots else _FRAGMENT
    claims: list[Claim] = []
    end = 1 + max(token.i for token in doc if is_word(token))
    for head, subject in reversed(_clauses(roots[0]) or _copula(doc)):
        claim = _claim(head, subject, end)
        if isinstance(claim, Skip):
            return claim
        claims.insert(0, claim)
        end = subject.start
        while end and doc[end - 1].lower_ in _JOINS:
            end -= 1
    return claims or _FRAGMENT


def _check_words(doc: Doc) -> Skip | None:
    """Return a `Skip` if a word outside a name makes the text a question, negation, supposition or comparison."""
    words = [token for token in doc if not is_name(token)]
    if any("?" in token.text for token in words):
        return Skip("a question")
    if any(token.lower_ in NEGATORS for token in words):
        return Skip("already negated")
    if any(token.lower_ in ("maybe", "perhaps") for token in words):
        return _SUPPOSED
    compares = any(token.lower_ == "than" or (token.lower_, word_at(token, 2)) == ("as", "as") for token in words)
    return COMPARISON if compares else None


def _clauses(root: Token) -> list[tuple[Token, Span]]:
    """Return the main verbs, each with its subject. Empty if the root has no subject."""
    clauses = []
    for head in root.doc:
        subject = next((child for child in head.lefts if child.dep_ in SUBJECTS), None)
        if subject is None:
            continue
        span = _subject_span(subject)
        is_joined = head.dep_ == "conj" and head in root.conjuncts and word_at(span[0], -1) in _JOINS
        is_spliced = head.dep_ == "ccomp" and head.head == root and head.i < root.i
        if head == root or is_joined or is_spliced:
            clauses.append((head, span))
    return clauses if any(head == root for head, _ in clauses) else []


def _subject_span(subject: Token) -> Span:
    """Return a subject with its modifiers, less what the parser hangs on it in "Smart and warm, Nora ..."."""
    doc, start = subject.doc, subject.left_edge.i
    if subject.pos_ in ("PROPN", "PRON") or doc[start].pos_ in ("ADJ", "ADV"):
        start = max((word.i + 1 for word in doc[start : subject.i] if word.text == ","), default=start)
    return doc[start : subject.right_edge.i + 1]


def _copula(doc: Doc) -> list[tuple[Token, Span]]:
    """Return the first "is", "are", "was" or "were" with the words before it as its subject, if a noun ends them.

    A title or a headline's subject ("Debut effort is sappy") often hides a plain clause from the parser.
    """
    verb = next((token for token in doc if token.lower_ in ("is", "are", "was", "were")), None)
    start = next(token.i for token in doc if is_word(token))
    if verb is None or verb.i <= start or not (verb.nbor(-1).pos_ in ("NOUN", "PROPN") or is_name(verb.nbor(-1))):
        return []
    return [(verb, doc[start : verb.i])]


def _claim(head: Token, subject: Span, end: int) -> Claim | Skip:
    """Return the claim of a main verb, up to the index `end`, or a `Skip` if it is a fragment or only supposed."""
    doc = head.doc
    auxiliaries = [child for child in head.lefts if child.dep_ in ("aux", "auxpass")]
    finite = auxiliaries[0] if auxiliaries else head
    # The parser takes "is confusing" and "feels forced" for verbs with an auxiliary.
    verb = next((word for word in auxiliaries if word.tag_ != "MD" and lemma(word) not in ("have", "do")), head)
    if not subject.end <= finite.i <= verb.i < end or finite.tag_ not in FINITE:
        return _FRAGMENT
    if subject[0].lower_ in ("a", "an") and subject[0].is_sent_start and lemma(verb) != "be":
        return _FRAGMENT  # "A chance wasted."
    if subject[0].pos_ == "VERB" and subject[0].tag_ != "VBG" and subject[0].dep_ not in ("amod", "compound", "nsubj"):
        return _FRAGMENT  # "Unfolds in scenes whose effect is chilling."
    recommends = lemma(verb) == "recommend" and finite.lower_ in _WILLING
    if finite.tag_ == "MD" and (finite == verb or not (finite.lower_ in _FUTURE or recommends)):
        return _SUPPOSED
    # An aside belongs with the subject ("Ray, in his debut, shines"), and so does the rest of a title.
    last = doc[finite.i - 1]
    if last.text in (",", ")", "...") or last.pos_ in ("NOUN", "PROPN", "NUM") or is_name(last):
        subject = doc[subject.start : finite.i]
    return Claim(subject, finite, verb, doc[verb.i + 1 : end])
