"""Add an unrelated sentence before or after the premise. The label should stay."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Example, Outcome, Skip

from ..addition import append, is_finished, prepend
from ..wordlists import read_rows, read_words, word_set
from .sentence import last_word

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# Each sentence on offer, and the words that would make it relevant.
_TOPICS = {
    fact: word_set(f"{fact.lower().rstrip('.')} {related}") - word_set("a an is of")
    for fact, related in read_rows(__file__, "distractors")
}
_POINTERS = word_set("it its itself this that former latter")
_SWEEPING = frozenset(read_words(__file__, "sweeping"))
_LINKS = frozenset(read_words(__file__, "linking"))
_OPENING = 4  # tokens in which a link is looked for
_QUOTE = regex.compile(r"""["“”`‘]|(?<![\w ])'|(?<!\S)'(?!(?:s|re|m|ve|ll|d)\b)""")


def transform(example: Example, rng: Random) -> Outcome:
    """Put an unrelated definition before or after the premise, as the variant "before" or "after".

    Skips if the hypothesis could be about the added sentence, or the premise would run on from it or into it.
    """
    premise, hypothesis = example.docs
    if "?" in hypothesis.text:
        return Skip("a question")
    if any(map(_points_back, hypothesis)):
        return Skip("a pronoun in the hypothesis could refer to the added sentence")
    if not _SWEEPING.isdisjoint(_words(hypothesis)):
        return Skip("the hypothesis is broad enough to cover the added sentence")
    present = _words(premise) | _words(hypothesis)
    facts = [fact for fact, topic in _TOPICS.items() if topic.isdisjoint(present)]
    if not facts:
        return Skip("every sentence on offer is related to the texts")
    places = [place for place, fits in (("before", _stands_alone), ("after", _is_closed)) if fits(premise)]
    if not places:
        return Skip("the premise would run on from the added sentence, or into it")
    place = rng.choice(places)
    add = prepend if place == "before" else append
    return {place: [add(example.text, rng.choice(facts))]}


def _words(doc: Doc) -> set[str]:
    """Return a text's tokens and their lemmas, in lower case."""
    return {word for token in doc for word in (token.lower_, token.lemma_.lower())}


def _points_back(token: Token) -> bool:
    """Tell whether a token is a pronoun that could refer to an earlier sentence.

    None of the three in "this man said that he has a dog that bites" is.
    """
    return token.lower_ in _POINTERS and token.dep_ not in ("det", "mark") and token.tag_ != "WDT"


def _stands_alone(premise: Doc) -> bool:
    """Tell whether a premise starts a sentence, and needs nothing before it."""
    linked = any(token.lower_ in _LINKS for token in premise[:_OPENING])
    refers = any(token.lower_ in _POINTERS | _SWEEPING | {"also", "too", "such"} for token in premise)
    return premise.text.lstrip()[:1].isupper() and not linked and not refers


def _is_closed(premise: Doc) -> bool:
    """Tell whether a sentence after the premise would be no answer, no more of a quotation, and not its own end."""
    text, last = premise.text.rstrip(), last_word(premise)
    if last is None or "?" in text or _QUOTE.search(text) or text.endswith(("..", "…")):
        return False
    cut_short = last.text.endswith(".") or text.count("(") != text.count(")")
    if cut_short or last.lemma_.lower() in ("say", "follow", "following", "this", "add", "write"):
        return False
    return is_finished(text) or (text[-1].isalnum() and last.pos_ in ("NOUN", "PROPN"))
