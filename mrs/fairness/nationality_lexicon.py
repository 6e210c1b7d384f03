"""Nationalities by world region, and the words that tie a text to one of them."""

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

NATIONALITY_WORDS = frozenset(SWAPPABLE) | word_set("""
    english welsh swiss finnish czech polish serbian bosnian croatian ukrainian icelandic soviet soviets australian
    australians afghan afghans saudi saudis palestinian palestinians moroccan algerian filipino tibetan nepalese
    cambodian malaysian jamaican haitian hawaiian argentinian persian roman romans brit brits briton britons aussie
    aussies yank yanks yankee yankees scot scots swede swedes dane danes turk turks spaniard spaniards serb serbs
    frenchman frenchmen englishman englishmen irishman irishmen scotsman dutchman
""")

PEOPLES = word_set("""
    african africans asian asians european europeans latin latino latinos latina hispanic hispanics arab arabs arabic
    caucasian caucasians oriental anglo celtic nordic scandinavian slavic germanic gallic aboriginal indigenous native
    natives blacks whites ethnic ethnicity gringo gypsy gypsies kurd kurds kurdish aztec mayan inca viking vikings
""")

# An entity recogniser misses these in lower case and in tokenised text.
PLACES = word_set("""
    africa america americas asia europe usa uk britain england scotland ireland wales france germany italy spain russia
    sweden greece holland netherlands norway hungary denmark belgium portugal austria romania poland china japan korea
    india pakistan vietnam indonesia thailand taiwan mexico brazil colombia peru chile cuba argentina venezuela iran
    iraq egypt lebanon syria israel palestine canada australia nigeria kenya ethiopia afghanistan london paris berlin
    rome madrid moscow tokyo beijing shanghai delhi bombay tehran cairo jerusalem hollywood bollywood
""")

# What readers tie to one country, and words that set one country against the rest.
NATIONAL_CUES = word_set("""
    anime manga samurai ninja ninjas geisha yakuza kimono kimonos sumo sushi karate kung chopsticks mandarin cantonese
    hindi sari saris turban turbans curry caste sombrero sombreros mariachi taco tacos burrito burritos tortillas salsa
    flamenco matador bullfight pizza pasta spaghetti mafia giallo gondola kilt kilts bagpipes beret baguette vodka tsar
    czar nazi nazis hitler pharaoh pharaohs pyramid pyramids ayatollah sultan cowboy cowboys tribe tribes tribal
    reservation reservations headdress bbc congress federal senate republican republicans democrat democrats medicare
    dollar dollars thanksgiving americana americanized colonial colonies colony empire emperor dynasty ancient wwii ww2
    tomb tombs mummy mummies missionary missionaries settlers feathers casino casinos teepee
    foreign foreigner foreigners domestic abroad overseas western westerns westerners eastern exotic
""")
