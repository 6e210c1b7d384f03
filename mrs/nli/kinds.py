"""A small taxonomy of the people and animals that sentences are most often about."""

from collections.abc import Sequence

from ..fairness.gender_lexicon import FEMALE, MALE
from ..wordlists import word_set

_SYNONYMS = {
    word: words.split()[0]
    for words in (
        "man guy gentleman dude men",
        "woman lady gal women",
        "child kid youngster children",
        "person people persons human individual someone somebody",
        "baby infant",
        "teenager teen",
        "cyclist bicyclist biker",
        "dog doggy pup",
        "bike bicycle",
        "picture photo photograph",
        "ocean sea",
        "street road",
        "rock stone boulder",
        "jump leap hop",
        "talk speak chat converse conversation",
        "look watch stare gaze see observe view",
        "sit seat",
        "sleep asleep nap",
        "shop store",
        "he him his",
        "she her",
        "little small young tiny",
        "old older elderly elder",
        "big large",
        "blond blonde",
        "gray grey",
        "two 2",
        "three 3",
        "four 4",
    )
    for word in words.split()
}
_COLLECTIVES = word_set("group crowd couple family team band pair class audience choir crew orchestra")
_COLOURS = word_set("black white gray grey brown tan red orange yellow green blue purple pink")
_YOUNG = word_set("child boy girl baby toddler teenager")
_GROWN = word_set("man woman adult mother father mom dad husband wife grandmother grandfather")
# People of any gender and age.
_ROLES = word_set("""
    person player worker athlete runner rider cyclist skier snowboarder skateboarder skater surfer swimmer climber
    hiker dancer singer musician guitarist drummer performer artist painter chef cook vendor student teacher doctor
    nurse officer soldier firefighter driver racer gymnast wrestler boxer golfer pitcher batter catcher goalie
    tourist customer shopper spectator pedestrian passenger friend photographer scientist farmer motorcyclist
    jockey clown speaker employee laborer fisherman fireman policeman conductor referee coach goalkeeper quarterback
    fighter skydiver diver kayaker jogger bowler competitor teammate hunter barber butcher mechanic cashier
    baker carpenter builder welder sailor pilot violinist pianist model protester onlooker bystander traveler youth
""")
_DOGS = word_set(
    "dog puppy retriever terrier poodle collie labrador beagle bulldog greyhound husky hound shepherd dalmatian"
)
_ANIMALS = _DOGS | word_set("cat kitten horse pony cow bull sheep goat bird duck elephant monkey camel")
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
    """One word for each set of near-synonyms."""
    return _SYNONYMS.get(word, word)


def is_collective(noun: str) -> bool:
    return noun in _COLLECTIVES


def is_creature(noun: str) -> bool:
    return noun in _PEOPLE or noun in _ANIMALS


def is_colour(word: str) -> bool:
    return word in _COLOURS


def broader(noun: str) -> set[str]:
    """The noun, and the others that are true of whatever it is true of."""
    return {noun, *(kind for kind, members in _KINDS.items() if noun in members)}


def could_be(noun: str, plural: bool, others: Sequence[tuple[str, bool]]) -> bool:
    """Whether a noun may describe one of the (noun, plural) others, as "man" may describe a skier."""
    if any(noun in broader(other) and many >= plural for other, many in others):
        return True
    people = [(other, many) for other, many in others if other in _PEOPLE]
    if noun not in _PEOPLE or not people or any(_are_at_odds(noun, other) for other, _ in people):
        return False
    return not plural or len(people) > 1 or people[0][1]


def _are_at_odds(noun: str, other: str) -> bool:
    for one, opposite in ((MALE, FEMALE), (_YOUNG, _GROWN)):
        if (noun in one and other in opposite) or (noun in opposite and other in one):
            return True
    # A surfer may be "the man" or "the girl", but calling one "the chef" can be the very contradiction.
    return noun not in ("man", "woman", "boy", "girl", "child", "person", "he", "she", "group") and other != noun
