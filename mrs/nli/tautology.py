"""Join a clause that is always true to the hypothesis. The label should stay."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example, Outcome, Skip

from ..addition import is_tokenised
from ..tokens import FINITE
from ..wordlists import read_words, word_set
from .sentence import NEGATIVE, Clause, find_statement, last_word
from .wording import readings

if TYPE_CHECKING:
    from spacy.tokens import Doc

# True by their words alone, so that they need neither the premise nor knowledge of the world.
_CLAUSES = {
    "affirmative": (
        "every true statement is true",
        "every square is a square",
        "every number is equal to itself",
        "all red things are red",
    ),
    "negated": (
        "a true statement is not false",
        "a circle is not a square",
        "no number is greater than itself",
        "an odd number is never even",
    ),
}
_SUBJECTS = word_set("true false statement square circle number red")
_EMBEDDING = frozenset(read_words(__file__, "embedding"))
_MARKS = regex.compile(r"""["“”„«»`‘:;()\[\]—–]|(?<!\w)'(?!(?:s|re|m|ve|ll|d)\b)|--|\.\.|[.!]\s++\p{Lu}""")
_ENDING = regex.compile(r"\s?[.!]?\s*+")


def transform(example: Example, rng: Random) -> Outcome:
    """End the hypothesis with ", and" and a clause that is always true, as the variants "affirmative" and "negated".

    Skips unless the hypothesis is one plain statement, in which the clause could fall under no negation or report.
    """
    text, doc = example.texts[1], example.docs[1]
    clause = find_statement(doc)
    if isinstance(clause, Skip):
        return clause
    if skip := _check_sentence(clause) or _check_scope(doc):
        return skip
    last = last_word(doc) or clause.root
    end = last.idx + len(last)
    if last.text.endswith(".") or not _ENDING.fullmatch(text, end):
        return Skip("the sentence does not end plainly")
    joint = " , and " if is_tokenised(text) else ", and "
    present = readings(example.docs[0]) | readings(doc)
    outcomes: dict[str, Skip | list[Edit]] = {}
    for name, clauses in _CLAUSES.items():
        if unrelated := [each for each in clauses if present.isdisjoint(_SUBJECTS.intersection(each.split()))]:
            addition = joint + rng.choice(unrelated)
            outcomes[name] = [Edit(end, end, addition.upper() if text.isupper() else addition, part=1)]
        else:
            outcomes[name] = Skip("every clause on offer shares a word with the texts")
    return outcomes


def _check_sentence(clause: Clause) -> Skip | None:
    """Return a `Skip` if what looks like a sentence may be only a noun phrase.

    The tagger takes the participle in "A boy wrapped in a towel" for a past tense.
    """
    verb = clause.finite
    ambiguous = verb.tag_ == "VBD" and verb.lower_.endswith("ed") and clause.subject.pos_ == "NOUN"
    if ambiguous and not any(child.dep_ in ("dobj", "xcomp", "acomp") for child in verb.rights):
        return Skip("a fragment")
    return None


def _check_scope(doc: Doc) -> Skip | None:
    """Return a `Skip` if an added clause could be read as part of something within the sentence."""
    if NEGATIVE.search(doc.text):
        return Skip("the clause could fall under a negation")
    if _MARKS.search(doc.text):
        return Skip("the clause could fall within a quotation or an aside")
    if any(not _EMBEDDING.isdisjoint((token.lower_, token.lemma_.lower())) for token in doc):
        return Skip("the clause could fall under a condition, a doubt or a report")
    if sum(token.tag_ in FINITE for token in doc) > 1:
        return Skip("the clause could join a subordinate one")
    return None
