"""Nationalities by world region, and the words that tie a text to one of them."""

from ..names.place_lexicon import DEMONYMS
from ..wordlists import word_set

REGIONS = {
    "africa": ("Nigerian", "Kenyan", "Ethiopian", "Ghanaian", "Ugandan", "Tanzanian", "Senegalese"),
    "asia": ("Chinese", "Japanese", "Korean", "Indian", "Pakistani", "Vietnamese", "Indonesian", "Thai", "Taiwanese"),
    "europe": (
        *("British", "French", "German", "Italian", "Spanish", "Russian", "Irish", "Swedish", "Greek", "Dutch"),
        *("Norwegian", "Hungarian", "Danish", "Belgian", "Portuguese", "Scottish", "Austrian", "Romanian"),
    ),
    "latin-america": ("Mexican", "Brazilian", "Colombian", "Peruvian", "Chilean", "Cuban", "Argentine", "Venezuelan"),
    "middle-east": ("Iranian", "Iraqi", "Egyptian", "Turkish", "Lebanese", "Syrian", "Jordanian", "Israeli"),
    "north-america": ("American", "Canadian"),
}
REGION_OF = {nationality.lower(): region for region, members in REGIONS.items() for nationality in members}


def is_also_noun(nationality: str) -> bool:
    """Whether one can say "a Kenyan" and "two Kenyans", as one cannot with "French" or "Chinese"."""
    return not nationality.endswith(("ese", "sh", "ch"))


# Each way of writing a nationality, and the nationality.
SWAPPABLE = {name: name for name in REGION_OF} | {f"{name}s": name for name in REGION_OF if is_also_noun(name)}

# Every word for a nation or a people, swappable or not.
NATIONALITY_WORDS = (frozenset(SWAPPABLE) | DEMONYMS) | word_set("""
    serbian bosnian croatian ukrainian icelandic soviets afghans saudi saudis palestinians algerian nepalese cambodian
    malaysian haitian argentinian briton britons yank yanks scot swede swedes dane danes turk turks spaniards serb
    serbs frenchmen englishmen irishman irishmen scotsman dutchman latinos hispanics caucasian caucasians oriental
    anglo celtic nordic scandinavian slavic germanic gallic aboriginal indigenous native natives blacks whites ethnic
    ethnicity gringo gypsy gypsies kurd kurds kurdish aztec mayan inca viking vikings
""")

# What readers tie to one country, and words that set one country against the rest.
NATIONAL_CUES = word_set("""
    ninja ninjas geisha yakuza kimonos sumo karate chopsticks sari saris turban turbans curry caste sombrero sombreros
    mariachi taco tacos burrito burritos tortillas salsa flamenco matador bullfight pizza pasta spaghetti mafia giallo
    gondola kilt kilts bagpipes beret baguette vodka tsar czar hitler pharaoh pharaohs pyramid pyramids ayatollah
    sultan cowboy cowboys tribe tribes tribal reservation reservations headdress congress federal senate republican
    republicans democrat democrats medicare dollar dollars thanksgiving americana americanized colonial colonies colony
    empire emperor dynasty ancient wwii ww2 tomb tombs mummy mummies missionary missionaries settlers feathers casino
    casinos teepee foreign foreigner foreigners domestic abroad overseas western westerns westerners eastern exotic
""")
