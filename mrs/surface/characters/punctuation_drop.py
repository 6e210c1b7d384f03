"""Marks that a hurried writer leaves out, and that no reader needs."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip

from ..sites import one_way, rewrite_matches

# Before a conjunction a comma only repeats the break. Elsewhere it can decide the sense: "No, good idea".
_CONJUNCTIONS = """
    and but although though whereas while  et mais  und aber sondern obwohl  pero aunque  maar  и но а хотя
    لكن ولكن  और लेकिन
"""
_COMMA = regex.compile(
    rf"""
    (?=\ ?[,،，]) (?<=[\p{{L}}\p{{M}}])
    # "nothing, but" is not "nothing but"
    (?<! \b(?i:no|not|all|none|(?:no|any|every)(?:thing|one|body|where)|else|help|a|worth) )
    # A second comma may close an aside: "Acme, a bakery, and its owner"
    (?<! [,،，] [^,،，;!?]{{1,50}} )
    (?: \ ?[,،] (?=\ (?:{"|".join(_CONJUNCTIONS.split())})\ \w) | ， (?=但是|可是|而且) )
    """,
    regex.VERBOSE,
)
# The stop of an abbreviation stays. One is known by its dots, by being short and capitalised, or from the list.
_FINAL_STOP = regex.compile(
    r"""
    (?=\ ?[.。।۔]) (?<=[\p{L}\p{M})]) (?: \ \. | [。।۔] |
        (?<! \b\p{L} | \.\p{L}{1,3} | \b\p{Lu}\p{Ll}{1,4}
           | \b(?:etc|vs|cf|al|approx|ft|lbs?|oz|mins?|hrs?|pp|vol|usw|bzw|ca|env|др|гг|руб) ) \. )
    (?=\s*+\Z)
    """,
    regex.VERBOSE,
)
# Not "we'll", "I'd" or "can't", which turn into other words.
_APOSTROPHE = regex.compile(
    r"""
      (?<= \b(?:do|does|did|is|are|was|were|has|have|had|could|would|should)\ ?n ) ['’] (?=t\b)
    | (?<= \b(?:that|there|what) ) ['’] (?=s\b) | (?<= \b(?:you|they) ) ['’] (?=[rv]e\b)
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


def _drop(example: Example, marks: regex.Pattern[str]) -> list[Edit]:
    return rewrite_matches(example, marks, lambda mark: "")


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variant "final-stop", without the last full stop, and one without "commas" or "apostrophes".

    Only marks that no reader needs are dropped. The second variant is absent if there is no such comma or apostrophe.
    """
    inner = one_way({"commas": _drop(example, _COMMA), "apostrophes": _drop(example, _APOSTROPHE)}, rng)
    return {"final-stop": _drop(example, _FINAL_STOP) or Skip("no final full stop that can go"), **inner}
