"""A city, state or country becomes a like one from the same part of the world."""

from collections.abc import Sequence
from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip

from ..articles import fix_article
from ..dictionary import is_listed
from ..names.finding import ATTEMPTS, Name, find_names, is_echoed, plain_words, stands_alone
from ..names.known_names import FAMOUS, GIVEN_NAMES
from ..names.known_places import DEMONYMS, PLACE_WORDS, PLACES, Region
from ..wordlists import read_words, word_set
from .date_units import HISTORIC_YEAR

_LOCATIVE = word_set("in to from of at near around across through throughout into outside visit")
_LOCATED = regex.compile(
    r" (?:area|suburb|street|neighbou?rhood|apartment|home|house|hotel|office|hospital|restaurant|bar|club|town"
    r"|family|resident|lawyer|cop|detective|police|setting|location|mansion|farm|ranch|teenager|couple)s?\b"
)
_DETERMINER = regex.compile(r"(?ri)\b(?:an?|the|like|than|middle) ")
_HISTORIC_YEAR = regex.compile(HISTORIC_YEAR)
_MILITARY = regex.compile(r"\b(?:wars?|army|troops|soldiers|sergeants?|empire|colonial|invasion|occupation)\b")
_FORMER_NAMES = {"bombay": "mumbai"}
_WHERE = ("GPE", "LOC", "FAC")
_ROLES = word_set("pobj dobj nsubj nsubjpass poss")
_PARTICULAR = frozenset(read_words(__file__, "place_specific"))


def transform(example: Example, rng: Random) -> Outcome:
    """Replace one listed place, in every mention, by another of like kind and size from the same region.

    Skips unless some place is used as a plain location, and nothing else in the example is tied to it.
    """
    places = list(dict.fromkeys(name.text.lower() for name in find_names(example.texts) if name.text.lower() in PLACES))
    outcome: Outcome = Skip("no known place")
    for place in rng.sample(places, min(ATTEMPTS, len(places))):
        outcome = _swap(place, example, rng)
        if not isinstance(outcome, Skip):
            break
    return outcome


def _swap(place: str, example: Example, rng: Random) -> Outcome:
    """Return the edits that replace every mention of a place, or the reason why that is unsafe."""
    group, region = PLACES[place]
    mentions = [name for name in find_names(example.texts) if name.text.lower() == place]
    if not all(stands_alone(name) for name in mentions):
        return Skip("the place may be part of a title or a longer name")
    if not all(_is_location(name, example) for name in mentions):
        return Skip("the name may not be used as a place")
    if not example.is_pair and len(mentions) > 1:
        return Skip("the place is a subject of the text")
    own = {word for name in mentions for word in name.words}
    others = [word for word in plain_words(example.texts) if word not in own]
    initials = "".join(word[0] for word in place.upper().split())
    if is_echoed([max(place.split(), key=len)], others) or (" " in place and initials in {w.text for w in others}):
        return Skip("the place may also occur in another form")
    rest = " ".join(word.text.lower() for word in others)
    if _shares_region(region, rest) or _MILITARY.search(rest) or _is_tied(mentions, example):
        return Skip("the place is linked to something else in the text")
    if any(each.label_ in _WHERE and place not in each.text.lower() for doc in example.docs for each in doc.ents):
        return Skip("another place in the text may lie within it")
    if example.is_pair and mentions[0].part == 1 and example.label != "neutral":
        return Skip("the inference may rest on what the place is like")
    new = rng.choice([other for other in group if not _is_same(place, other.lower())])
    edits = []
    for name in mentions:
        start, end = name.words[0].start, name.words[-1].end
        edits += fix_article(example.texts[name.part], start, new, name.part)
        edits.append(Edit(start, end, new.upper() if name.text.isupper() else new, name.part))
    return edits


def _is_same(place: str, other: str) -> bool:
    """Tell whether two names are for one place, as "new york" and "new york city" or "bombay" and "mumbai" are."""
    place, other = _FORMER_NAMES.get(place, place), _FORMER_NAMES.get(other, other)
    return place in other or other in place


def _is_location(name: Name, example: Example) -> bool:
    """Tell whether a name says where something is, unlike "a Boston terrier" or "the Paris of her dreams"."""
    if _LOCATED.match(name.after):
        return True
    token = name.token(example)
    if _DETERMINER.match(name.before) or any(child.dep_ == "det" for child in token.lefts):
        return False
    # In a review, a place name with no preposition is as often a film or a character.
    return token.dep_ in _ROLES and (example.is_pair or token.head.lemma_.lower() in _LOCATIVE)


def _shares_region(region: Region, text: str) -> bool:
    """Tell whether a lower-case text names any place, people or landmark of the region."""
    terms = [*region.demonyms, *region.others, *(place.lower() for group in region.groups for place in group)]
    padded = f" {text} "
    return any(f" {term} " in padded for term in terms)


def _is_tied(mentions: Sequence[Name], example: Example) -> bool:
    """Tell whether the place's sentences, or either text of a pair, hold geography, history or a non-person's name."""
    near = example.texts if example.is_pair else tuple(f"{n.before}_ {n.after}" for n in mentions[:ATTEMPTS])
    lowered = {word.text.lower() for word in plain_words(near)} - set(mentions[0].text.lower().split())
    if any(not lowered.isdisjoint(terms) for terms in (_PARTICULAR, DEMONYMS, PLACE_WORDS, FAMOUS)):
        return True
    if any(map(_HISTORIC_YEAR.match, lowered)):
        return True
    return not all(
        name.text.lower() == mentions[0].text.lower()
        or name.words[0].text.lower() in GIVEN_NAMES
        or (not any(map(str.isalnum, name.before)) and is_listed(name.text))
        for name in find_names(near)
    )
