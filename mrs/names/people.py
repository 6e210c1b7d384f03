"""Finding a person whose name can be replaced in every mention, with nothing else in the example giving it away."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import regex

from alteron.corpus import Edit, Example, Skip
from alteron.relations.spans import match_case

from ..wordlists import read_rows, read_words, word_set
from .finding import ATTEMPTS, Name, Word, find_names, is_echoed, is_ordinary, plain_words, stands_alone
from .known_names import FAMOUS, GIVEN_NAMES, REPLACEMENTS, SURNAMES, UNKNOWN_ORIGIN
from .known_places import DEMONYMS, PLACE_WORDS

_LONGEST_LIST = 8  # names; a bound keeps an endless list linear
_NICKNAMES = [frozenset(forms) for forms in read_rows(__file__, "nicknames")]
_HONORIFICS = word_set("mr mrs ms miss dr professor")
_ROLES = word_set("director writer screenwriter filmmaker producer actor actress star newcomer cinematographer")
_RENOWN = frozenset(read_words(__file__, "renown"))
_NOT_SURNAMES = frozenset(read_words(__file__, "not_surnames"))
_ROLES_IN_SENTENCE = word_set("nsubj nsubjpass poss appos dobj dative pobj npadvmod")
_PREPOSITIONS = word_set("by with from to for at between of")
# After these a name stands for its bearer's reputation: "is no Hitchcock", "makes Ed Wood look good".
_COMPARISON = regex.compile(
    r"""\b(?:(?<!\b(?:(?:do|does|did)\s?n['’o]t|i|we)\s)like
    |unlike|than|even|compar\w+|remin\w+|recall\w*|evok\w+|resembl\w+|imitat\w+|channel\w*|rival\w*|meets
    |la|worthy|homage|style|tradition|spirit|think|imagine|if|wannabe|version|answer|cross|fans?|calib\w+|level|league
    |would|grave|proud|shame|envy|named?|names|called(?!\s(?:back|me|us)\b)
    |spell\w*|pronounc\w+|initials|rhym\w+|nickname\w*|as\s\w+\sas|look\s(?:good|subtle))\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
_DETERMINER = regex.compile(r"(?ri)\b(?:an?|the|no|one|next|new|another|this|that|any|every|his|her|their|in|on) ")
_PARTNER_BEFORE = regex.compile(r"(?r)\p{Lu}\w+ (?:and|&) ")
_PARTNER_AFTER = regex.compile(
    r" (?:and|&|in|from|at|on) [\"'`“ ]*(?!(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b)\p{Lu}"
)
# A possessive with nothing possessed names a shop or a restaurant: "we ate at Wendy's".
_BUSINESS = regex.compile(r" ?['’]s(?: (?:is|was|has|had|and|but|for|in|on|with|again|last)\b| ?[.,!?]| *$)")
_PRONOUN = regex.compile(r"\b(?:(?P<male>he|his|himself)|(?P<female>she|her(?= \w)|herself))\b")
_IS_A_WORK = regex.compile(r" (?:is|was|['’]s|has|may be) (?:[\w,'-]+ ){0,6}(?:film|movie|tale|story|comedy|drama)\b")


@dataclass(frozen=True, slots=True)
class Person:
    """Someone whom an example names: every mention of their given name and surname, and their origin and gender."""

    given: tuple[Word, ...]
    """Each mention of the given name."""
    surname: tuple[Word, ...]
    origin: str
    gender: str


def find_person(example: Example, rng: Random, *, of_known_origin: bool = False) -> Person | Skip:
    """Return a person, chosen at random, whose name can safely be replaced everywhere, or why there is none.

    With `of_known_origin`, a person whose name has no listed origin is passed over.
    """
    candidates = dict.fromkeys(filter(None, (_given_and_surname(name, example) for name in find_names(example.texts))))
    outcome: Person | Skip = Skip("no person's name")
    for given, surname in rng.sample(list(candidates), min(ATTEMPTS, len(candidates))):
        outcome = _as_person(given, surname, example)
        if isinstance(outcome, Person) and of_known_origin and outcome.origin == UNKNOWN_ORIGIN:
            outcome = Skip("the name's origin is unknown")
        if isinstance(outcome, Person):
            break
    return outcome


def rename(example: Example, person: Person, origin: str, rng: Random) -> list[Edit] | Skip:
    """Return the edits that give a person, in every mention, a random name of their gender from `origin`.

    The name resembles none in the example. Returns a `Skip` if every name on offer does.
    """
    capitalised = [word for word in plain_words(example.texts) if not word.text.islower()]
    choices = REPLACEMENTS[origin][person.gender]
    for new in rng.sample(choices, len(choices)):
        if not is_echoed(new, capitalised):
            return [
                Edit(word.start, word.end, match_case(replacement.lower(), word.text), word.part)
                for mentions, replacement in zip((person.given, person.surname), new, strict=True)
                for word in mentions
            ]
    return Skip("every replacement resembles a name in the text")


def _bare(name: Name) -> list[str]:
    """Return a name's words in lower case, without a title in front."""
    lowered = [word.text.lower() for word in name.words]
    return lowered[1:] if lowered[0] in _HONORIFICS | _ROLES else lowered


def _given_and_surname(name: Name, example: Example) -> tuple[str, str] | None:
    """Return the given name and surname, one of which may be empty, or None unless it is surely a person."""
    bare = _bare(name)
    if len(bare) not in (1, 2) or not all(len(word) > 1 and word.replace("'", "").isalpha() for word in bare):
        return None
    if not _NOT_SURNAMES.isdisjoint(bare) or not _RENOWN.isdisjoint(bare) or bare[-1] in PLACE_WORDS:
        return None
    titled = len(bare) < len(name.words)
    recognised = titled or name.token(example).ent_type_ == "PERSON"
    first, last = bare[0], bare[-1]
    if len(bare) == 2:
        is_surname = last in SURNAMES or (recognised and not is_ordinary(last))
        return (first, last) if first in GIVEN_NAMES and is_surname and first != last else None
    if titled:
        return ("", last) if last in SURNAMES or not (is_ordinary(last) or last in GIVEN_NAMES) else None
    if last in SURNAMES:
        return ("", last) if recognised else None
    return (first, "") if first in GIVEN_NAMES and (recognised or not is_ordinary(first)) else None


def _as_person(given: str, surname: str, example: Example) -> Person | Skip:
    """Return the person of this name with all their mentions, or the reason why they cannot be renamed."""
    own = [word for word in (given, surname) if word]
    mentions = [name for name in find_names(example.texts) if any(word.text.lower() in own for word in name.words)]
    if not FAMOUS.isdisjoint([*own, " ".join(own)]):
        return Skip("the name is famous")
    if any(_bare(name) not in (own, [given], [surname]) for name in mentions):
        return Skip("the name is also part of another name")
    if not all(stands_alone(name) and not _IS_A_WORK.match(name.after) for name in mentions):
        return Skip("the name may be part of a title")
    if not surname and any(_PARTNER_BEFORE.match(name.before) or _PARTNER_AFTER.match(name.after) for name in mentions):
        return Skip("the name may be known from a pair, a family or another work")
    if not all(_refers_plainly(name, example) for name in mentions):
        return Skip("the name may stand for a reputation or a thing")
    named = {word: word.text.lower() for name in mentions for word in name.words if word.text.lower() in own}
    others = [word for word in plain_words(example.texts) if word not in named]
    nicknames = {form for forms in _NICKNAMES if given in forms for form in forms}
    if is_echoed(own, others) or any(word.text.istitle() and word.text.lower() in nicknames for word in others):
        return Skip("the name may also occur in another spelling")
    if _is_described(mentions, example):
        return Skip("the text says where the person is from or what they are known for")
    if example.is_pair and _rests_on_identity(mentions, example, is_given_name=not surname):
        return Skip("the inference may rest on who the person is")
    origin, gender = GIVEN_NAMES.get(given, (SURNAMES.get(surname, UNKNOWN_ORIGIN), "male"))
    if given and any(name.words[0].text.lower() in ("mr", "mrs") and _bare(name)[0] == given for name in mentions):
        return Skip("a title comes before the given name")  # "Mrs. John Hale" is not male
    if not surname and _pronouns_disagree(mentions, gender):
        return Skip("the pronouns may be of another gender than the name")
    return Person(
        tuple(word for word, text in named.items() if text == given),
        tuple(word for word, text in named.items() if text == surname),
        origin if SURNAMES.get(surname, origin) == origin else UNKNOWN_ORIGIN,
        gender,
    )


def _refers_plainly(name: Name, example: Example) -> bool:
    """Tell whether a name simply refers to its bearer, and not to their reputation, a business or a thing."""
    if _DETERMINER.match(name.before) and not name.before.lower().endswith("that "):
        return False
    if _BUSINESS.match(name.after) or _COMPARISON.search(name.before[-60:]) or _COMPARISON.search(name.after[:60]):
        return False
    if name.before.rstrip().endswith("(") and name.after.lstrip().startswith(")"):
        return True  # a cast list, which the parser seldom gets right
    token = name.token(example)
    if any(child.dep_ == "det" for child in token.lefts):
        return False
    for _ in range(_LONGEST_LIST):
        token = token.head if token.dep_ == "conj" else token
    return token.dep_ in _ROLES_IN_SENTENCE and (token.dep_ != "pobj" or token.head.lower_ in _PREPOSITIONS)


def _is_described(mentions: Sequence[Name], example: Example) -> bool:
    """Tell whether the name's sentences, or either text of a pair, hold a demonym or a word of renown."""
    near = example.texts if example.is_pair else [f"{name.before} {name.after}" for name in mentions]
    return any(word in DEMONYMS or word in _RENOWN for text in near for word in regex.findall(r"\w+", text.lower()))


def _pronouns_disagree(mentions: Sequence[Name], gender: str) -> bool:
    """Tell whether the first pronoun after some mention is of the other gender.

    A given name on its own may be the surname of anyone: "Barry said that her team had won".
    """
    following = (_PRONOUN.search(name.after) for name in mentions)
    return any(found and found.lastgroup != gender for found in following)


def _rests_on_identity(mentions: Sequence[Name], example: Example, *, is_given_name: bool) -> bool:
    """Tell whether a text may know the person by another name, or only one text brings in someone well known."""
    parts = {name.part for name in mentions}
    if len(parts) == 2:
        in_premise = {word for name in mentions if name.part == 0 for word in _bare(name)}
        return any(not in_premise.issuperset(_bare(name)) for name in mentions if name.part == 1)
    if parts == {1} and example.label != "neutral":
        return True
    if parts == {0} and not is_given_name:
        return True
    return any(
        name.part not in parts and (name.before.strip() or not is_ordinary(name.text))
        for name in find_names(example.texts)
    )
