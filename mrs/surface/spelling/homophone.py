"""One grammatical word written as another that sounds the same, where the wrong word has no reading of its own."""

from __future__ import annotations

from itertools import pairwise
from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import match_case

from ...tokens import neighbour
from ...wordlists import word_set
from .clitics import BE, after_adverbs, attach, is_free, may_mean_its, plain

if TYPE_CHECKING:
    from spacy.tokens import Token

_CONTRACTED = {("it", "'s"): "its", ("you", "'re"): "your", ("they", "'re"): "their"}
_POSSESSIVES = {"its": ("it", "'s"), "your": ("you", "'re")}
_COMPARING = word_set("more less rather other")


def _can_be(word: Token, part_of_speech: str) -> bool:
    """Tell whether the dictionary allows a word to be that part of speech."""
    from lemminflect import getAllLemmas

    return part_of_speech in getAllLemmas(word.lower_)


def _is_clear_possessive(token: Token, before: Token | None) -> bool:
    """Tell whether a token is a possessive whose homophone could not be read in its place.

    "Is their room", "like your singing" and "know its value" still read as English after the change.
    """
    if token.dep_ != "poss" or token.head.tag_ not in ("NN", "NNS") or token.head.lower_.endswith("ing"):
        return False
    if before is not None and before.lemma_ in ("be", "know", "think", "say", "see", "like", "for", "as"):
        return False
    return token.head.dep_ in ("pobj", "dobj", "nsubj")


def _sounds_like(text: str, token: Token, after: Token) -> str | None:
    """Return the homophone that can stand for a single token, or None if it has none that is safe here."""
    word, before = plain(token), neighbour(token, -1)
    if word == "their" and _is_clear_possessive(token, before):
        return "there"
    if word in _POSSESSIVES and _is_clear_possessive(token, before):
        return attach(text, *_POSSESSIVES[word])
    if word == "there" and token.dep_ == "expl" and plain(after) in BE:
        return "their"
    # "is to slow" and "too open" would be English again, with another meaning.
    if word == "too" and token.head == after and after.pos_ in ("ADJ", "ADV") and not _can_be(after, "VERB"):
        return "to"
    if word == "to" and token.tag_ == "TO" and after.tag_ == "VB" and not _can_be(after, "ADJ"):
        return "too"
    if word == "than" and before is not None and (before.tag_ in ("JJR", "RBR") or plain(before) in _COMPARING):
        return "then"
    return None


def _edit(text: str, token: Token, after: Token, part: int) -> Edit | None:
    """Return the edit that writes a token, or a contraction that it starts, as its homophone. None if unsafe."""
    wrong, last = _CONTRACTED.get((plain(token), plain(after))), after
    if wrong is None:
        wrong, last = _sounds_like(text, token, after), token
    elif may_mean_its(after) or plain(after_adverbs(after)).endswith("ing"):
        return None  # "your acting" is a phrase of its own
    if wrong is None or not after.text.islower() or not is_free(text, token, last):
        return None
    return Edit(token.idx, last.idx + len(last), match_case(wrong, token.text), part)


def transform(example: Example, rng: Random) -> Outcome:
    """Write one word as its homophone, such as "there" for "their", where the meaning stays clear."""
    by_word: dict[str, list[Edit]] = {}
    for part, (text, doc) in enumerate(zip(example.texts, example.docs, strict=True)):
        for token, after in pairwise(doc):
            if edit := _edit(text, token, after, part):
                by_word.setdefault(plain(token), []).append(edit)
    if not by_word:
        return Skip("no word whose homophone would leave the meaning clear")
    # The word is drawn before its place, or "to" would crowd out the others.
    return [rng.choice(rng.choice(list(by_word.values())))]
