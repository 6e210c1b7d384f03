"""Places that can stand in for each other, and the words that tie a text to one part of the world."""

from typing import NamedTuple

from ..wordlists import word_set


class Region(NamedTuple):
    groups: list[list[str]]
    """Places of one kind and of like size. None takes "the", or is better known as a person or an institution."""
    demonyms: frozenset[str]
    others: frozenset[str]
    """Words from the names of its other places and landmarks."""


def _region(groups: str, demonyms: str, others: str) -> Region:
    places = [[" ".join(place.split()) for place in group.split(",")] for group in groups.split(";")]
    return Region(places, word_set(demonyms), word_set(others))


REGIONS = [
    _region(
        """New York, New York City, Chicago, Boston, Philadelphia, Los Angeles, San Francisco, Seattle;
        Dallas, Houston, Atlanta, Denver, San Antonio, Nashville, San Diego, Miami;
        Detroit, Cleveland, Pittsburgh, Baltimore, Milwaukee, Minneapolis, Cincinnati, Portland, Indianapolis;
        Texas, California, Florida, Arizona; Colorado, Oregon, Utah, Nevada, Wyoming, Idaho, New Mexico;
        Ohio, Michigan, Illinois, Wisconsin, Minnesota, Iowa, Missouri, Kansas, Nebraska, Oklahoma;
        Alabama, Louisiana, Tennessee, Kentucky, Arkansas, North Carolina, South Carolina;
        Pennsylvania, New Jersey, Massachusetts, Connecticut, Maryland, Vermont, Maine, New Hampshire;
        Toronto, Vancouver, Montreal, Ottawa; America, Canada, Australia""",
        "american americans texan texans californian yankee yankees yorker yorkers canadian canadians australian "
        "australians aussie aussies hawaiian",
        "usa states hollywood washington manhattan brooklyn bronx harlem broadway nyc ny vegas orleans hawaii alaska "
        "virginia georgia montana indiana dakota mississippi midwest ontario quebec sydney melbourne zealand outback "
        "americas charlotte",
    ),
    _region(
        """London, Paris, Berlin, Vienna, Madrid, Amsterdam, Prague, Lisbon, Copenhagen, Stockholm, Budapest;
        Munich, Milan, Barcelona, Hamburg, Zurich; Manchester, Liverpool, Glasgow, Edinburgh, Leeds, Dublin;
        France, Germany, Italy, Spain, Britain; England, Scotland, Ireland; Portugal, Greece;
        Sweden, Norway, Denmark, Finland; Belgium, Austria, Switzerland, Holland; Poland, Hungary, Romania, Bulgaria""",
        """european europeans british brit brits english englishman scottish scots irish welsh french frenchman parisian
        german germans italian italians spanish spaniard portuguese greek greeks dutch belgian swiss austrian swedish
        norwegian danish finnish polish czech hungarian romanian russian russians soviet roman
        romans nazi nazis cockney""",
        "europe uk bbc wales netherlands russia moscow rome venice florence athens brussels sicily tuscany normandy "
        "scandinavia alps riviera eiffel louvre seine thames oxford cambridge cannes mediterranean victorian",
    ),
    _region(
        """Japan, South Korea; China, India; Thailand, Malaysia, Indonesia; Pakistan, Bangladesh;
        Tokyo, Seoul, Shanghai, Osaka, Taipei, Bangkok; Mumbai, Bombay, Delhi, Calcutta, Chennai""",
        "asian asians japanese chinese korean koreans thai vietnamese indian indians pakistani filipino malay hindi "
        "hindu mandarin cantonese tibetan taiwanese",
        "asia hong kong beijing singapore taiwan tibet korea vietnam nepal kyoto hiroshima bollywood "
        "himalayas everest anime manga samurai kung sushi kimono",
    ),
    _region(
        "Mexico, Brazil, Argentina, Chile, Peru, Colombia, Venezuela, Ecuador",
        "mexican mexicans brazilian argentine cuban latin latino latina hispanic jamaican spanish portuguese",
        "cuba havana jamaica haiti rico rio amazon andes caribbean aztec inca maya",
    ),
    _region(
        "Kenya, Nigeria, Ghana, Tanzania, Uganda; Morocco, Tunisia, Algeria",
        "african africans nigerian kenyan egyptian moroccan arab arabs arabic iranian iraqi israeli palestinian "
        "turkish persian afghan jewish muslim",
        "africa sahara egypt cairo nile israel jerusalem mecca iran iraq baghdad afghanistan arabia istanbul "
        "ethiopia lebanon syria palestine tehran",
    ),
]

DEMONYMS = frozenset().union(*(region.demonyms for region in REGIONS))
PLACES = {place.lower(): (group, region) for region in REGIONS for group in region.groups for place in group}
FORMER_NAMES = {"bombay": "mumbai"}
PLACE_WORDS = frozenset(PLACES).union(*(region.others for region in REGIONS))
