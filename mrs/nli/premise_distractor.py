"""Add an unrelated sentence before or after the premise. The label should stay."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Example, Outcome, Skip

from ..addition import append, is_finished, prepend
from ..wordlists import word_set
from .sentence import last_word

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# Each is a definition, so it tells of no person, place, time, weather or event. None has anything for "he", "she" or
# "they" to refer to. Beside it are the words, other than its own, that would make it relevant.
_FACTS = {
    "Quartz is a mineral.": "rock stone crystal gem jewel jewelry mine miner mining granite sand geology ore",
    "Zinc is a metal.": "iron steel copper brass bronze tin gold silver alloy ore mine mineral vitamin weld welder",
    "A sonnet is a poem.": "poet poetry verse rhyme literature literary write writer author book read shakespeare",
    "A hexagon is a polygon.": "shape triangle square circle rectangle geometry math mathematics angle pattern",
    "Nutmeg is a spice.": "spicy herb pepper cinnamon flavor flavour cook chef bake recipe food dish kitchen taste eat",
    "Algebra is a branch of mathematics.": "math maths equation calculate number school class student teacher tree",
    "Argon is a chemical element.": "gas air oxygen chemistry chemist science scientist lab laboratory emission",
    "An adverb is a part of speech.": "word grammar language english speak speaker talk verb noun write",
}
_TOPICS = {
    fact: word_set(f"{fact.lower().rstrip('.')} {related}") - word_set("a an is of") for fact, related in _FACTS.items()
}
_POINTERS = word_set("it its itself this that former latter")
# A hypothesis with one of these is about all things, or about what the premise says or leaves out.
_SWEEPING = word_set("""
    nothing everything anything something else topic subject sentence statement text mention discuss fact true false
    correct wrong agree disagree definition define information
""")
# A premise that opens with one of these goes on from whatever came before.
_LINKS = word_set("""
    and but or nor so yet however also too then thus therefore hence instead still moreover furthermore nevertheless
    nonetheless besides likewise similarly otherwise meanwhile indeed consequently accordingly finally again because
    even such another other both neither either these those here example instance addition fact result contrast course
    yes yeah yep no not well oh okay ok right sure exactly really true uh um huh why how what which
""")
_OPENING = 4  # tokens in which a link is looked for
_QUOTE = regex.compile(r"""["“”`‘]|(?<![\w ])'|(?<!\S)'(?!(?:s|re|m|ve|ll|d)\b)""")


def transform(example: Example, rng: Random) -> Outcome:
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
    return {place: [(prepend if place == "before" else append)(example.text, rng.choice(facts))]}


def _words(doc: Doc) -> set[str]:
    return {word for token in doc for word in (token.lower_, token.lemma_.lower())}


def _points_back(token: Token) -> bool:
    """None of the three in "this man said that he has a dog that bites" does."""
    return token.lower_ in _POINTERS and token.dep_ not in ("det", "mark") and token.tag_ != "WDT"


def _stands_alone(premise: Doc) -> bool:
    """Whether it starts a sentence, and needs nothing before it."""
    linked = any(token.lower_ in _LINKS for token in premise[:_OPENING])
    refers = any(token.lower_ in _POINTERS | _SWEEPING | {"also", "too", "such"} for token in premise)
    return premise.text.lstrip()[:1].isupper() and not linked and not refers


def _is_closed(premise: Doc) -> bool:
    """Whether a sentence after it would be neither an answer, nor more of a quotation, nor the end of its own."""
    text, last = premise.text.rstrip(), last_word(premise)
    if last is None or "?" in text or _QUOTE.search(text) or text.endswith(("..", "…")):
        return False
    cut_short = last.text.endswith(".") or text.count("(") != text.count(")")
    if cut_short or last.lemma_.lower() in ("say", "follow", "following", "this", "add", "write"):
        return False
    return is_finished(text) or (text[-1].isalnum() and last.pos_ in ("NOUN", "PROPN"))
