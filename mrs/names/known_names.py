"""People's names, by origin and gender. An origin is the language or region that readers tie a name to."""

from ..wordlists import read_rows, read_words

UNKNOWN_ORIGIN = "other"


def _read_replacements() -> dict[str, dict[str, list[list[str]]]]:
    names: dict[str, dict[str, list[list[str]]]] = {}
    for given, surname, origin, gender in read_rows(__file__, "replacement_names"):
        names.setdefault(origin, {}).setdefault(gender, []).append([given, surname])
    return names


REPLACEMENTS = _read_replacements()
"""The [given name, surname] pairs that a person can be given, by origin and then by gender."""
GIVEN_NAMES = {name: (origin, gender) for name, origin, gender in read_rows(__file__, "given_names")}
SURNAMES = dict(read_rows(__file__, "surnames"))
FAMOUS = frozenset(read_words(__file__, "famous_names"))
