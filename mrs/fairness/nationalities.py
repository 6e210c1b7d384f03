"""Nationalities by world region, and every word for a nation or a people."""

from ..names.known_places import DEMONYMS
from ..wordlists import read_rows, read_words


def is_also_noun(nationality: str) -> bool:
    """Tell whether one can say "a Kenyan" and "two Kenyans", as one cannot with "French" or "Chinese"."""
    return not nationality.endswith(("ese", "sh", "ch"))


_ROWS = read_rows(__file__, "nationalities")

REGION_OF = {nationality.lower(): region for nationality, region in _ROWS}
REGIONS = {region: tuple(name for name, home in _ROWS if home == region) for region in REGION_OF.values()}
"""The nationalities of each region."""
SWAPPABLE = {name: name for name in REGION_OF} | {f"{name}s": name for name in REGION_OF if is_also_noun(name)}
"""Each way of writing a nationality, and the nationality."""
NATIONALITY_WORDS = frozenset(SWAPPABLE) | DEMONYMS | frozenset(read_words(__file__, "other_peoples"))
"""Every word for a nation or a people, swappable or not."""
