"""Which words could stand in for an opinion word, where it stands, and say the opposite."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ...inflection import inflect
from ...tokens import word_at
from ...wordlists import read_rows, word_set
from ..labels import NEGATIVE, POSITIVE
from ..polarity import compound_head, is_name, is_set_phrase, lemma, whole_word
from ..vocabulary import HEDGES, TWO_SIDED_DEGREES, read_kinds

if TYPE_CHECKING:
    from spacy.tokens import Token


class Opposites(NamedTuple):
    """The side of an opinion word, and the words that could replace it to say the opposite."""

    side: int
    """The side of the word that is replaced, or 0 for an adverb that only gives a degree."""
    choices: tuple[str, ...]
    """Its opposites, the best first. A text that has used one takes the next."""


def _read_antonyms() -> dict[str, dict[str, Opposites]]:
    """Return the opposites of each word in words/antonyms.txt, by kind and then by word."""
    antonyms: dict[str, dict[str, Opposites]] = {}
    for kind, praise, narrow_praise, complaints, narrow_complaints in read_rows(__file__, "antonyms"):
        by_word = antonyms.setdefault(kind, {})
        for word in praise.split() + narrow_praise.split():
            by_word[word] = Opposites(POSITIVE, tuple(complaints.split()))
        for word in complaints.split() + narrow_complaints.split():
            by_word[word] = Opposites(NEGATIVE, tuple(praise.split()))
    return antonyms


_ANTONYMS = _read_antonyms()
MANNER_OPPOSITES = _ANTONYMS["manner"]

_CONTEXTS = read_kinds(__file__, "antonym_contexts")
_PARTICIPLES = _CONTEXTS["participle"]
_ONE_SIDED_DEGREES = _CONTEXTS["one-sided degree"]
_FOODS = _CONTEXTS["food"]
_WORKS = _CONTEXTS["work"]

# "Good at" and "funny that" relate two things, and the opposite seldom takes the same preposition.
_COMPLEMENTS = word_set("about as at by for of that to with")
_SENSES = word_set("behold look read use watch")
_PLAIN_DEGREE = Opposites(0, ("truly", "thoroughly"))


def opposites_of(token: Token) -> Opposites | None:
    """Return a word's side and the opposites that fit where it stands, or None if it cannot safely be replaced.

    `token` is the first of its compound. A verb's opposites are inflected like it. An adverb of degree that suits only
    one side ("painfully dull") has side 0, and gets adverbs that suit both.
    """
    word, last = whole_word(token), compound_head(token)
    after = word_at(last, 1)
    if is_set_phrase(token):
        return None
    if word in MANNER_OPPOSITES and (after in _PARTICIPLES or _closes_clause(token)):
        return MANNER_OPPOSITES[word]
    if word in _ONE_SIDED_DEGREES:
        return _PLAIN_DEGREE if after and _adjective_opposites(last.nbor()) else None
    if word in _ANTONYMS["superlative"]:
        ranks = word_at(token, -1) == "the" or not token.i
        return _ANTONYMS["superlative"][word] if ranks and _ranks_works(token.head) else None
    if word in _ANTONYMS["noun"]:
        return _ANTONYMS["noun"][word] if _is_verdict(token, last) else None
    if opposites := _adjective_opposites(token):
        return opposites
    return _verb_opposites(token) if token.pos_ == "VERB" and word == token.lower_ else None


def _closes_clause(adverb: Token) -> bool:
    """Tell whether an adverb follows "work", "perform", "run" or "clean", and says how that is done."""
    return lemma(adverb.head) in ("work", "perform", "run", "clean") and adverb.head.i < adverb.i


def _ranks_works(noun: Token) -> bool:
    """Tell whether the noun of a superlative is a whole work or a food.

    To call a scene or a part "the best" leaves the verdict on the whole work open.
    """
    return lemma(noun) in _WORKS or lemma(noun) in _FOODS


def _adjective_opposites(token: Token) -> Opposites | None:
    """Return the opposites of a word as an adjective, or None if it has none that fit here."""
    word, last = whole_word(token), compound_head(token)
    if _has_complement(last) or _is_presupposed(token):
        return None
    if f"{word_at(token, -2)} {word_at(token, -1)}" in HEDGES and token.dep_ != "amod":
        return None  # "a bit delicious"
    if word_at(token, -1) in ("a", "an") and word_at(last, 1) in ("", ".", "!"):
        return None  # "an original" is a noun
    if token.pos_ == "VERB" and any(child.dep_ in ("dobj", "prt") for child in token.rights):
        return None
    if word in _ANTONYMS["taste"] and any(lemma(other) in _FOODS for other in token.doc):
        return _ANTONYMS["taste"][word]
    is_predicate = token.pos_ == "ADJ" and token.dep_ in ("acomp", "conj", "ROOT")
    follows_adjective = word_at(token, -1) in _ANTONYMS["adjective"]  # "great fun" has a noun
    if is_predicate and not follows_adjective and word in _ANTONYMS["predicate"]:
        return _ANTONYMS["predicate"][word]
    return _ANTONYMS["adjective"].get(word)


def _has_complement(word: Token) -> bool:
    """Tell whether a preposition or "that" completes the word, as in "good at". "Fun to watch" does not count."""
    after = word_at(word, 1)
    return after in _COMPLEMENTS and not (after == "to" and word_at(word, 2) in _SENSES)


def _is_presupposed(adjective: Token) -> bool:
    """Tell whether an adjective belongs to something else, as in "recalls the great Fellini" and "her fine Orlando"."""
    noun = adjective.head
    if any(map(is_name, adjective.doc[max(adjective.i - 1, 0) : adjective.i + 2])):
        return True
    return adjective.dep_ == "amod" and (is_name(noun) or (noun.dep_ == "pobj" and word_at(adjective, -1) == "the"))


def _is_verdict(noun: Token, last: Token) -> bool:
    """Tell whether the thing is called this, as against having it or being about it.

    "Is a delight" is a verdict, and "with delight" is not.
    """
    has_article = any(child.lower_ in ("a", "an") for child in noun.lefts)
    of_a = word_at(last, 1) == "of" and word_at(last, 2) in ("a", "an")
    return has_article and noun.dep_ in ("ROOT", "attr") and (of_a or not _has_complement(last))


def _verb_opposites(verb: Token) -> Opposites | None:
    """Return the opposites of a verb in its own form, or None unless its subject and objects make it a verdict."""
    subject = next((child.lower_ for child in verb.lefts if child.dep_ == "nsubj"), None)
    objects = [child for child in verb.rights if not child.is_punct and child.lower_ not in TWO_SIDED_DEGREES]
    if opposites := _ANTONYMS["attitude verb"].get(lemma(verb)):
        # "She loves him" retells the plot.
        is_ours = subject in ("i", "we", "you", "everyone") or verb.doc[0].lower_ in ("my", "our")
        fits = is_ours and bool(objects) and objects[0].dep_ == "dobj"
    elif opposites := _ANTONYMS["effect verb"].get(lemma(verb)):
        fits = subject not in (None, "i", "we") and all(word.lower_ in ("me", "us") for word in objects)
    else:
        return None
    if not fits:
        return None
    return Opposites(opposites.side, tuple(inflect(choice, verb.tag_) for choice in opposites.choices))
