"""Places that can stand in for each other, and the words that tie a text to one part of the world."""

from typing import NamedTuple

from ..wordlists import read_rows


class Region(NamedTuple):
    """One part of the world: its places that can be swapped, and the other words that point to it."""

    groups: list[list[str]]
    """Each group holds places of one kind and of like size."""
    demonyms: frozenset[str]
    others: frozenset[str]
    """Words from the names of its other places and landmarks."""


def _read_regions() -> list[Region]:
    groups: dict[str, list[list[str]]] = {}
    for name, *places in read_rows(__file__, "places"):
        groups.setdefault(name, []).append(places)
    rows = read_rows(__file__, "region_words")

    def words_of(name: str, wanted: str) -> frozenset[str]:
        return frozenset(word for word, region, kind in rows if region == name and kind == wanted)

    return [Region(groups[name], words_of(name, "demonym"), words_of(name, "other")) for name in groups]


_REGIONS = _read_regions()

DEMONYMS = frozenset(word for region in _REGIONS for word in region.demonyms)
PLACES = {place.lower(): (group, region) for region in _REGIONS for group in region.groups for place in group}
"""The group and the region of each place that can be swapped, by its name in lower case."""
PLACE_WORDS = frozenset(PLACES).union(*(region.others for region in _REGIONS))
