"""The nouns that any nationality or faith can modify, by kind. words/group_nouns.txt explains the kinds."""

from ..wordlists import read_rows

_ROWS = read_rows(__file__, "group_nouns")


def _nouns(*kinds: str) -> frozenset[str]:
    return frozenset(noun for noun, kind in _ROWS if kind in kinds)


PEOPLE = _nouns("people")
FILMS = _nouns("film")
CULTURE = _nouns("film", "culture")
NATIONAL = _nouns("national")
RELIGIOUS = _nouns("religious")
CUISINE = _nouns("cuisine")
DINING = _nouns("dining")
