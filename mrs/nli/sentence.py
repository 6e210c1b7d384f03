"""Whether a text is one short statement, and where its subject and its verb are."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Skip

from ..tokens import FINITE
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
# Before a preposition these are participles, though the tagger may call "The man dressed in red" a sentence.
_STATES = word_set("dressed seated covered surrounded filled painted parked perched clothed")
# A text that ends in one of these was cut off.
_NEVER_LAST = word_set("a an the and or but of my your our their its")


@dataclass(frozen=True)
class Clause:
    """The main clause of a sentence, as three of its tokens: the subject, the verb with the tense, and the root."""

    subject: Token
    """In a statement of existence, "there"."""
    finite: Token
    """The verb that carries the tense: the first auxiliary, or else the root."""
    root: Token

    @property
    def subject_phrase(self) -> Span:
        """Everything in the sentence before the verb with the tense."""
        return self.root.doc[: self.finite.i]

    @property
    def predicate(self) -> Span:
        """The verb with the tense, and everything after it."""
        return self.root.doc[self.finite.i :]


def find_statement(doc: Doc) -> Clause | Skip:
    """Return the main clause of a text that is one short statement.

    Returns a `Skip` for a question, an imperative, a fragment, a long or second sentence, or a doubtful parse.
    """
    if "?" in doc.text:
        return Skip("a question")
    roots = [token for token in doc if token.dep_ == "ROOT" and not token.is_space]
    if len(doc) > _LONGEST or len(roots) != 1:
        return Skip("not one short sentence")
    return Skip("a fragment") if _is_cut_off(doc) else _main_clause(roots[0])


def last_word(doc: Doc) -> Token | None:
    """Return the last token that is neither punctuation nor whitespace, or None if there is none."""
    return next((token for token in reversed(doc) if not (token.is_punct or token.is_space)), None)


def _is_cut_off(doc: Doc) -> bool:
    """Tell whether a text has no word, or ends in one such as "the" that needs another after it."""
    last = last_word(doc)
    return last is None or last.text in _NEVER_LAST


def _main_clause(root: Token) -> Clause | Skip:
    """Return the clause around a sentence's root, or a `Skip` unless it has one subject before a verb with a tense."""
    finite = next((child for child in root.lefts if child.dep_ in ("aux", "auxpass")), root)
    subjects = [child for child in root.lefts if child.dep_ in ("nsubj", "nsubjpass", "expl")]
    if finite.tag_ == "VB" and not subjects:
        return Skip("an imperative")
    if finite.tag_ not in FINITE or len(subjects) != 1 or finite.lower_ in _STATES or subjects[0].lower_ in _NEVER_LAST:
        return Skip("a fragment")
    if finite.i < subjects[0].i:
        return Skip("a question")
    if _is_misread(subjects[0], finite, root):
        return Skip("the verb's form is unclear")
    if finite.lemma_.lower() == "get":  # the parser's auxiliary in "gets wet" is a main verb
        return Clause(subjects[0], finite, finite)
    return Clause(subjects[0], finite, root)


def _is_misread(subject: Token, finite: Token, root: Token) -> bool:
    """Tell whether the parser has probably got the verb wrong.

    Emphatic "do" is mostly a misread noun ("does skateboard tricks"), and "the man run" is tenseless.
    """
    if finite != root:
        return finite.lemma_.lower() == "do" and finite.nbor().dep_ != "neg"
    singular = subject.tag_ == "NN" and not subject.conjuncts and not is_collective(subject.lower_)
    return singular and finite.tag_ == "VBP" and finite.lemma_.lower() != "be"
