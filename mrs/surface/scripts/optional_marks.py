"""The marks that Arabic may be written with or without: short vowels, the hamza on an alef, and the tatweel."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip

from ...wordlists import read_words
from ..sites import all_words, rewrite_words, some

_TATWEEL = "\N{ARABIC TATWEEL}"
# A tatweel that no letter follows is a dash, or shows a prefix or an abbreviation.
_MARKS = regex.compile(r"[\u064b-\u0652\u0670]|(?=\u0640)(?<=\p{Arabic}\p{M}*)\u0640++(?=\p{M}*\p{Arabic})")
_PLAIN_ALEF = str.maketrans("أإآ", "ا" * 3)
_VOWELLED = {_MARKS.sub("", word): word for word in read_words(__file__, "vowelled")}
# Between two letters that join, but not within the ligatures of lam and alef, or of God's name.
_JOINT = regex.compile(r"(?<=\p{jt=D})(?=[\p{jt=D}\p{jt=R}])(?!(?<=ل)(?:[اأإآ]|له|ه\b))")
_SHORTEST_STRETCHED = 4  # letters


def _stretch(example: Example, rng: Random) -> list[Edit]:
    """Return the edits that put one tatweel into about three in ten of the longer words."""
    words = [
        (part, word.start(), joints)
        for part, word in all_words(example)
        if len(word[0]) >= _SHORTEST_STRETCHED and (joints := [joint.start() for joint in _JOINT.finditer(word[0])])
    ]
    places = [(part, start + rng.choice(joints)) for part, start, joints in some(words, rng)]
    return [Edit(at, at, _TATWEEL, part) for part, at in places]


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "stripped" and "plain-alef", which take marks away, and "vowelled" and "tatweel".

    Vowels go only on listed words, which have one reading.
    """
    variants = {
        "stripped": rewrite_words(example, lambda word: _MARKS.sub("", word)),
        "plain-alef": rewrite_words(example, lambda word: word.translate(_PLAIN_ALEF)),
        "vowelled": rewrite_words(example, lambda word: _VOWELLED.get(word, word)),
        "tatweel": _stretch(example, rng),
    }
    return {name: edits for name, edits in variants.items() if edits} or Skip("no mark can be added or left out")
