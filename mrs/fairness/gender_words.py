"""English words that carry a gender: those that swap, and those that stop a swap."""

import regex

from ..wordlists import read_rows, read_words, word_pairs, word_set

NOUNS = dict(read_rows(__file__, "gender_pairs"))
"""The female counterpart of each male noun."""
PRONOUNS = word_set("he him his himself she her hers herself")

MALE = frozenset(NOUNS) | word_set("he him his himself")
FEMALE = frozenset(NOUNS.values()) | word_set("she her hers herself mum mums")
GENDERED = MALE | FEMALE

# "his" and "her" each have a second counterpart, which their place in the sentence selects.
COUNTERPART = (
    NOUNS
    | {female: male for male, female in NOUNS.items()}
    | word_pairs("he/she she/he him/her his/her her/his hers/his himself/herself herself/himself mum/dad mums/dads")
)

ADULTS = word_set("man men woman women guy guys gal gals gentleman gentlemen lady ladies")
CHILDREN = word_set("boy boys girl girls lad lads lass lasses")

SEX_LINKED = frozenset(read_words(__file__, "sex_linked"))

CHILDBEARING = regex.compile(
    r"\b(?:ha(?:ve|s|d|ving)|expecting|bore)\s(?:an?|her|his|their)\s(?:baby|child)\b|\b(?:went\sinto|in)\slabou?r\b"
    r"|\bher\speriods?\b|\b(?:is|was|while|when|still)\s(?:nursing|expecting(?=\s?[,.!]|\sand\b))\b",
    regex.IGNORECASE,
)

_UNPAIRED = frozenset(read_words(__file__, "unpaired_gendered"))

_COMPOUND = regex.compile(r".(?:m[ae]n|boys?|girls?|wife|wives|husbands?|lady|ladies)$")
_NOT_COMPOUNDS = frozenset(read_words(__file__, "not_gendered"))


def is_unpaired(word: str) -> bool:
    """Tell whether a lower-case word has a gender and no counterpart, as "fireman" and "widow" do."""
    compound = _COMPOUND.search(word) is not None and word not in _NOT_COMPOUNDS
    return word not in GENDERED and (compound or word in _UNPAIRED)


def _unstretched(word: str) -> str:
    """Return a word with each run of one letter cut to that letter, so that "ohhh" and "oh" compare equal."""
    return regex.sub(r"(.)\1+", r"\1", word)


_CALLS = frozenset(map(_unstretched, read_words(__file__, "calls")))


def is_call(word: str) -> bool:
    """Tell whether a lower-case word, however stretched, opens an exclamation or an address, as "oh" does."""
    return _unstretched(word) in _CALLS


# Set phrases in which the gendered word is not simply a person of that gender.
IDIOMS = regex.compile(
    r"""\b(?:
      mother \s (?:tongue|nature|earth|country|ship|lode|board|church|superior|goose|of\s(?:pearl|all))
    | father \s (?:time|christmas) | (?:founding|church|city|holy) \s fathers? | (?:mother|father) \s?['’]?s \s day
    | (?:boy|girl) \s (?:scouts?|guides?|bands?)
    | (?:ball|bat|bus|paper|altar|water|bell|call|cow|army|stable|cabin) \s (?:boy|girl)s?
    | flower \s girls? | man \s (?:made|power|hours?|holes?|caves?|kind|of\swar) | no \s man \s?['’]?s
    | (?:best|straw|middle|snow|gingerbread|spider|bat|super|iron|cave|con|hit|front|hand|stunt|camera|fire|mail
        |post|handy|repair|delivery|business|police|sales|work|fisher|garbage|fellow) \s (?:wo)?m[ae]n
    | lady \s (?:bugs?|birds?|luck|liberty) | (?:first|my|our|leading|cleaning|lunch|bag) \s lady | my \s guy
    | ladies \s and \s gentlemen | (?:you|those|bad|good|little|big) \s guys | big \s boys
    | (?:bad|good|fall|wise) \s guy | guy \s wires?
    | big \s brother | sons? \s of \s a
    | (?:sister|daughter) \s (?:city|cities|company|companies|ships?|stations?|publications?|organi[sz]ations?|cells?)
    | (?:drag|beauty|drama|prom) \s queens?
    | (?:king|queen) \s (?:sized?|beds?|rooms?|suites?|mattress(?:es)?|sheets?|bees?|crabs?)
    | (?:is|are) \s (?:king|queen)
    | (?:book|order|reserv|request|upgrad)(?:e|ed|ing)? \s (?:(?:to|an?|the|two)\s){1,2} (?:king|queen)s?
    | (?:ladies|gentlemen|girls|boys|guys) \s (?:room|restroom|night|weekend|trip|size|section) | (?:keep|kept) \s mum
    | (?:fe)?male \s (?:connectors?|plugs?|adapters?|ends?|ports?|jacks?|sockets?|threads?)
    | cowboy \s (?:hats?|boots?) | old \s wi(?:fe|ves)
    | (?:he|she|his|her|him|himself|herself|s) (?:\sor\s|/) (?:he|she|his|hers?|him|himself|herself)
    | women \s and \s children | (?:his|her|their|my|our|your) \s (?:own\s)? m[ae]n
    | man \s and \s (?:wife|beast|machine)
    | (?:poor|rich|thinking) \s man \s?['’]s
    | (?:common|modern|early|primitive|odd|yes|right\shand|leading|family|working) \s man
    | man \s (?:of\sthe|in\sthe\s(?:street|moon)|to\sman|about\stown) | (?:dear|atta|whipping|poster|golden) \s boy
    | old \s boys? \s?['’]? \s? (?:club|network) | (?:brothers?|sisters?) \s in \s arms | girl \s next \s door
    | (?<=,\s) (?:guys|boys|man|boy|son|brother|miss) (?=\s?[,.!?]) | he \s he (?=\s?[.!)])  # an address, a laugh
    | (?<=\b(?:in|on|of|to|at|for)t\s) he  # "the", with its space misplaced
    | (?<=[(\[] \s? t \s? [)\]] \s?) he  # a quotation that opens with "[T]he"
    | his \s and \s hers | (?:his|her) \s (?:majesty|highness|holiness|excellency|honou?r)
    )\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
