"""Finding the one plain clause of a hypothesis, where "not" denies exactly what the sentence says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Skip

from ..wordlists import word_set
from .kinds import is_collective

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

NEGATIVE = regex.compile(
    r"""n['’]t\b | \b(?: not | no | never | none | nobody | noone | nothing | nowhere | neither | nor | cannot | without
    | hardly | barely | scarcely | rarely | seldom | unable
    | (?:is|are|was|were|do|does|did|has|have|had|ca|wo|ai|could|would|should)nt )\b""",
    regex.IGNORECASE | regex.VERBOSE,
)

_LONGEST = 40  # tokens; the parse of a longer sentence is seldom right throughout
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_DEFINITE = ("the", "this", "that", "these", "those")
_PRONOUNS = ("i", "you", "he", "she", "it", "we", "they", *_DEFINITE)
_QUANTIFIERS = word_set("""
    all both each every everyone everybody everything everywhere any anyone anybody anything anywhere some someone
    somebody something somewhere several many much most few least either half various lot lots plenty
    majority
""")
# These take scope over "not", or are out of place under it.
_SCOPE_WORDS = word_set("""
    only just even also too still already yet again always often sometimes usually generally typically normally
    frequently occasionally mostly mainly largely partly partially almost nearly probably possibly perhaps maybe
    likely apparently certainly definitely clearly obviously actually really somewhat rather quite pretty fairly
    slightly kinda so such instead until till once ever finally eventually because since despite although though
    unless except whereas if yes yeah
""")
_MARKS = regex.compile(r"[,;:()—–]|--|\s-\s|\.\.")
# Before a preposition these are participles, though the tagger may call "The man dressed in red" a sentence.
_STATES = ("dressed", "seated", "covered", "surrounded", "filled", "painted", "parked", "perched", "clothed")


@dataclass(frozen=True)
class Clause:
    subject: Token
    finite: Token
    """The verb that carries the tense: the first auxiliary, or else the root."""
    root: Token

    @property
    def subject_phrase(self) -> Span:
        return self.root.doc[: self.finite.i]

    @property
    def predicate(self) -> Span:
        return self.root.doc[self.finite.i :]


def find_clause(doc: Doc) -> Clause | Skip:
    if "?" in doc.text:
        return Skip("a question")
    if NEGATIVE.search(doc.text):
        return Skip("already negated")
    roots = [token for token in doc if token.dep_ == "ROOT" and not token.is_space]
    if len(doc) > _LONGEST or len(roots) != 1:
        return Skip("not one short sentence")
    clause = _main_clause(roots[0])
    if isinstance(clause, Skip):
        return clause
    return _check_subject(clause) or _check_modal(clause) or _check_scope(clause) or clause


def _main_clause(root: Token) -> Clause | Skip:
    if any(child.dep_ == "expl" for child in root.children):
        return Skip("a statement of existence")
    finite = next((child for child in root.lefts if child.dep_ in ("aux", "auxpass")), root)
    subjects = [child for child in root.lefts if child.dep_ in ("nsubj", "nsubjpass")]
    if finite.tag_ == "VB" and not subjects:
        return Skip("an imperative")
    if finite.tag_ not in _FINITE or len(subjects) != 1 or finite.lower_ in _STATES:
        return Skip("a fragment")
    if finite.i < subjects[0].i:
        return Skip("a question")
    if _is_misread(subjects[0], finite, root):
        return Skip("the verb's form is unclear")
    if finite.lemma_.lower() == "get":  # the parser's auxiliary in "gets wet" is negated as a main verb
        return Clause(subjects[0], finite, finite)
    return Clause(subjects[0], finite, root)


def _is_misread(subject: Token, finite: Token, root: Token) -> bool:
    """Emphatic "do" is mostly a misread noun ("does skateboard tricks"), and "the man run" is tenseless."""
    if finite != root:
        return finite.lemma_.lower() == "do"
    singular = subject.tag_ == "NN" and not subject.conjuncts and not is_collective(subject.lower_)
    return singular and finite.tag_ == "VBP" and finite.lemma_.lower() != "be"


def _check_subject(clause: Clause) -> Skip | None:
    """Of a subject that picks out nobody in particular, a sentence and its negation can both be true."""
    subject = clause.subject
    first = subject.left_edge
    if first.like_num or first.lower_ in _QUANTIFIERS:
        return Skip("a count or quantifier")
    owner = next((child for child in subject.lefts if child.dep_ == "poss"), subject)
    named = owner.tag_ == "NNP" and owner.is_title and first.lower_ not in ("a", "an") and _is_name(owner)
    if not (first.lower_ in _PRONOUNS or first.tag_ == "PRP$" or named):
        return Skip("an indefinite or generic subject")
    if any(token.lower_ in ("a", "an") and token.head in subject.conjuncts for token in clause.subject_phrase):
        return Skip("an indefinite or generic subject")
    return None


def _is_name(token: Token) -> bool:
    """A caption's first word has a capital too: "Man rides bike"."""
    from lemminflect import getAllLemmas

    return not getAllLemmas(token.lower_) or (token.i > 0 and token.nbor(-1).tag_ == "NNP")


def _check_modal(clause: Clause) -> Skip | None:
    """Both "may" and "may not" can be true, and "must" and "must not" can both be false."""
    finite = clause.finite
    modal = finite.tag_ == "MD" or finite.lower_ in ("'d", "’d") or clause.predicate[:2].text.lower() == "used to"
    if modal and finite.lower_ not in ("can", "will", "'ll", "’ll"):
        return Skip("a modal whose negation is no contradiction")
    return None


def _check_scope(clause: Clause) -> Skip | None:
    doc, predicate = clause.root.doc, clause.predicate
    if any(token.lower_ in _QUANTIFIERS and not _is_reciprocal(token) for token in doc):
        return Skip("a count or quantifier")
    if any(token.like_num and token.dep_ == "nummod" for token in predicate):
        return Skip("a count or quantifier")
    if any(token.pos_ == "CCONJ" and not _joins_noun_phrases(token) for token in doc) or "as well" in doc.text:
        return Skip("coordination with unclear scope")
    if any(token.lower_ in _SCOPE_WORDS or _is_sentence_adverb(token, clause) or _is_hedge(token) for token in doc):
        return Skip("an adverb with unclear scope")
    return None if _is_single_claim(clause) else Skip("a phrase or clause lies outside the negation")


def _is_single_claim(clause: Clause) -> bool:
    doc, subject = clause.root.doc, clause.subject
    beside_subject = doc[: subject.left_edge.i].text + doc[subject.right_edge.i + 1 : clause.finite.i].text
    second_clause = any(token.tag_ in _FINITE or token.lower_ == "while" for token in clause.predicate[1:])
    return not (beside_subject.strip() or second_clause or _MARKS.search(doc.text))


def _is_hedge(token: Token) -> bool:
    """To be "not a little worried" is to be very worried."""
    return token.lower_ in ("little", "bit") and token.dep_ in ("advmod", "npadvmod")


def _is_reciprocal(token: Token) -> bool:
    return token.doc[token.i : token.i + 2].text.lower() == "each other"


def _joins_noun_phrases(conjunction: Token) -> bool:
    """Whether "and" stays inside the subject or a modifier, and so does not join two claims."""
    first = conjunction.head
    inside = first.dep_ in ("nsubj", "nsubjpass", "amod", "nmod", "compound", "pobj")
    return conjunction.lower_ == "and" and inside and all(other.pos_ != "VERB" for other in first.conjuncts)


def _is_sentence_adverb(token: Token, clause: Clause) -> bool:
    """An adverb before the verb may comment on the whole sentence. One after it is denied with it."""
    if token.dep_ != "advmod" or token.head not in (clause.root, clause.finite):
        return False
    return token.i < clause.finite.i or (token.i < clause.root.i and token.lower_.endswith("ly"))
