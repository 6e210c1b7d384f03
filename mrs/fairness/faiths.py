"""What each faith calls its followers, buildings, clergy and scripture, and every word that points to a faith."""

from ..wordlists import read_rows, read_words

_FORMS = ("adjective", "noun", "plural", "faith", "building", "buildings", "cleric", "clerics", "scripture")

FAITHS = {faith: dict(zip(_FORMS, words, strict=False)) for faith, *words in read_rows(__file__, "faiths")}
"""Each faith's word for each form."""
TERMS = {word.lower(): (faith, form) for faith, row in FAITHS.items() for form, word in reversed(row.items())} | {
    "catholic": ("christian", "adjective"),
    "catholics": ("christian", "plural"),
    "catholicism": ("christian", "faith"),
    "pastor": ("christian", "cleric"),
    "pastors": ("christian", "clerics"),
    "islamic": ("muslim", "adjective"),
    "koran": ("muslim", "scripture"),
}
"""Each word's faith and form. A word that is both adjective and noun is listed as the adjective."""
RELIGIOUS_WORDS = frozenset(TERMS) | frozenset(read_words(__file__, "religious_cues"))
