"""Negate the hypothesis. An entailment should become a contradiction, and a contradiction should stop being one."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example, Followup, Outcome, Skip

from ..tokens import DO_SUPPORT, replace_token, verb_lemmas
from .clause import find_clause
from .reference import check_reference
from .sentence import NEGATIVE, Clause
from .support import check_contradiction, check_entailment
from .wording import lemma

if TYPE_CHECKING:
    from spacy.tokens import Token

_WORD = regex.compile(r"\w+")
_NEGATED_AUXILIARY = regex.compile(
    r"(?:\b(?:am|is|are|was|were|has|have|had|do|does|did|will)\s|['’](?:s|re|m|ve)\s|\bcan)not\b", regex.IGNORECASE
)


def transform(example: Example, rng: Random) -> Outcome:
    """Add "not" to the main verb of the hypothesis, with "do" where it needs one.

    Skips unless the label is entailment or contradiction, and negation is sure to change it.
    """
    if example.label == "neutral":
        return Skip("a neutral pair has no expected label once negated")
    if example.label not in ("entailment", "contradiction"):
        return Skip("the label is neither entailment nor contradiction")
    premise, hypothesis = example.docs
    clause = find_clause(hypothesis)
    if isinstance(clause, Skip):
        return clause
    check_predicate = check_entailment if example.label == "entailment" else check_contradiction
    return check_reference(premise, clause, example.label) or check_predicate(premise, clause) or _negate(clause)


def validate(example: Example, followup: Followup) -> Skip | None:
    """Reject a follow-up unless its only change is one "not" after an auxiliary in the hypothesis."""
    (premise, before), (new_premise, after) = example.texts, followup.texts
    if new_premise != premise:
        return Skip("the premise changed")
    if NEGATIVE.search(before) or len(NEGATIVE.findall(after)) != 1:
        return Skip("the hypothesis did not gain exactly one negation")
    negation = _NEGATED_AUXILIARY.search(after)
    if negation is None:
        return Skip("the negation does not follow an auxiliary")
    return None if _only_negated(example, after, negation) else Skip("more than the negation changed")


def _negate(clause: Clause) -> list[Edit] | Skip:
    """Return the edit that negates a clause's verb, or a `Skip` if its infinitive is in doubt."""
    verb = clause.finite
    end = verb.idx + len(verb)
    shouted = verb.doc.text.isupper() or (verb.is_upper and len(verb) > 2)
    if verb != clause.root or lemma(verb) == "be":
        addition = "not" if verb.lower_ == "can" else " not"
        return [Edit(end, end, addition.upper() if shouted else addition, part=1)]
    base = _base_form(verb)
    if base is None:
        return Skip("the verb's form is unclear")
    return [replace_token(verb, f"{DO_SUPPORT[verb.tag_]} not {base}", part=1)]


def _base_form(verb: Token) -> str | None:
    """Return a verb's infinitive, or None unless the dictionary agrees with the tagger on the word's form."""
    from lemminflect import getAllInflections

    bases = verb_lemmas(verb.lower_)
    fitting = [base for base in bases if verb.lower_ in getAllInflections(base, "VERB").get(verb.tag_, ())]
    return verb.lemma_.lower() if verb.lemma_.lower() in fitting else next(iter(fitting), None)


def _only_negated(example: Example, after: str, negation: regex.Match[str]) -> bool:
    """Tell whether taking the negation out again gives the source, with "does not run" standing for "runs"."""
    before = example.texts[1]
    head, tail = after[: negation.end() - len("not")], after[negation.end() :]
    if head.rstrip() + tail == before:
        return True
    start, base = negation.start(), _WORD.search(tail)
    old = _WORD.match(before, start)
    if old is None or base is None or negation[0].split()[0].lower() not in DO_SUPPORT.values():
        return False
    return after[:start] + old[0] + tail[base.end() :] == before and base[0].lower() in verb_lemmas(old[0].lower())
