"""A small taxonomy of the people and animals that sentences are most often about."""

from collections.abc import Sequence

from ..fairness.gender_words import FEMALE, MALE
from ..wordlists import read_rows, word_set

_CREATURES = read_rows(__file__, "creatures")


def _creatures(wanted: str) -> frozenset[str]:
    return frozenset(noun for noun, kind in _CREATURES if kind == wanted)


_SYNONYMS = {word: row[0] for row in read_rows(__file__, "near_synonyms") for word in row}
_COLLECTIVES = _creatures("collective")
_COLOURS = word_set("black white gray grey brown tan red orange yellow green blue purple pink")
_YOUNG = _creatures("young")
_GROWN = _creatures("grown")
_ROLES = _creatures("role")
_DOGS = _creatures("dog")
_ANIMALS = _DOGS | _creatures("animal")
_PEOPLE = _YOUNG | _GROWN | _ROLES | _COLLECTIVES | MALE | FEMALE
_KINDS = {
    "person": _PEOPLE,
    "child": _YOUNG,
    "adult": _GROWN,
    "man": _GROWN & MALE | {"male", "fisherman", "fireman", "policeman", "businessman"},
    "woman": _GROWN & FEMALE | {"female", "bride", "businesswoman"},
    "he": MALE,
    "male": MALE,
    "she": FEMALE,
    "female": FEMALE,
    "dog": _DOGS,
    "animal": _ANIMALS,
    "pet": _DOGS | word_set("cat kitten"),
}


def same_word(word: str) -> str:
    """Return the word that stands for a word's set of near-synonyms ("man" for "guy"), or else the word itself."""
    return _SYNONYMS.get(word, word)


def is_collective(noun: str) -> bool:
    """Tell whether a lemma names a group of people, as "crowd" and "team" do."""
    return noun in _COLLECTIVES


def is_creature(noun: str) -> bool:
    """Tell whether a lemma is a listed word for a person, a group of people or an animal."""
    return noun in _PEOPLE or noun in _ANIMALS


def is_colour(word: str) -> bool:
    """Tell whether a lower-case word is one of the common colours."""
    return word in _COLOURS


def broader(noun: str) -> set[str]:
    """Return a noun and the listed words that are true of whatever it is true of: "dog" and "animal" for "poodle"."""
    return {noun, *(kind for kind, members in _KINDS.items() if noun in members)}


def could_be(noun: str, plural: bool, others: Sequence[tuple[str, bool]]) -> bool:
    """Tell whether a noun may describe one of the `others`, as "man" may describe a skier.

    Each of the others is a lemma and whether it is plural. A plural noun needs a plural, or several people.
    """
    if any(noun in broader(other) and (many or not plural) for other, many in others):
        return True
    people = [(other, many) for other, many in others if other in _PEOPLE]
    if noun not in _PEOPLE or not people or any(_are_at_odds(noun, other) for other, _ in people):
        return False
    return not plural or len(people) > 1 or any(many for _, many in people)


def _are_at_odds(noun: str, other: str) -> bool:
    """Tell whether calling the person `other` by `noun` may be wrong in gender, age or role."""
    for one, opposite in ((MALE, FEMALE), (_YOUNG, _GROWN)):
        if (noun in one and other in opposite) or (noun in opposite and other in one):
            return True
    # A surfer may be "the man" or "the girl", but calling one "the chef" can be the very contradiction.
    return noun not in ("man", "woman", "boy", "girl", "child", "person", "he", "she", "group") and other != noun
