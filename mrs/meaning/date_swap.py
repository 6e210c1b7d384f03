"""A weekday, a month or a year becomes a nearby one."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import find_phrases, match_case

from .date_units import MONTH, UNITS, Unit

_CONTEXT = 80  # characters
# "Ash Wednesday", "Friday After Next", "Class of 1984", "London 2012", or anything in quotation marks.
_TITLE_BEFORE = regex.compile(
    r"""(?r)(?<!\w)(?!(?:In|On|By|Since|Until|From|Last|Next|This|The|An?|But|Arrived|Ordered|Delivered|Shipped)\b)"""
    r"""\p{Lu}[\w']* (?:of |in )?"""
    r"""|(?:`+ ?|(?<!\w)["“‘'])(?:\w+ ){0,4}|[-/$£€#\\]"""
)
_TITLE_AFTER = regex.compile(r""" (?!I\b)\p{Lu}|[-/%]\w| ?:|["”]| the \d""")


def transform(example: Example, rng: Random) -> Outcome:
    """Replace every mention of one weekday, month or year by a nearby one, as a variant named for the unit.

    Skips if no such word is a plain date that nothing else in the example depends on.
    """
    outcome: Outcome = Skip("no weekday, month or year")
    for unit in rng.sample(UNITS, len(UNITS)):
        mentions = [(part, at) for part, text in enumerate(example.texts) for at in find_phrases(unit.pattern, text)]
        if mentions:
            edits = _swap(unit, mentions, example, rng)
            if not isinstance(edits, Skip):
                return {unit.name: edits}
            outcome = edits
    return outcome


def _swap(unit: Unit, mentions: list[tuple[int, regex.Match[str]]], example: Example, rng: Random) -> list[Edit] | Skip:
    """Return the edits that give all of a unit's mentions one new value, or the reason why that is unsafe."""
    first_part, first = mentions[0]
    old = first[0].lower()
    if any(found[0].lower() != old for _, found in mentions) or any(map(unit.links.search, example.texts)):
        return Skip("the date is linked to another date, a duration or an occasion")
    if not all(_is_plain_date(unit, found) for _, found in mentions):
        return Skip("the word may not be a plain date")
    if not (choices := unit.nearby(old)):
        return Skip("the date has a meaning of its own")
    if example.is_pair and first_part == 1 and example.label != "neutral":
        return Skip("the inference may rest on when the date is")
    new = rng.choice(choices)
    return [Edit(*found.span(), match_case(new, found[0]), part) for part, found in mentions]


def _is_plain_date(unit: Unit, found: regex.Match[str]) -> bool:
    """Tell whether a match is used as a date, and is not part of a title or a name."""
    text, (start, end) = found.string, found.span()
    if not unit.frame.match(text, start):
        return False
    after_month = unit.name == "year" and MONTH.pattern.search(text, max(0, start - 10), start)
    titled = _TITLE_BEFORE.match(text, max(0, start - _CONTEXT), start) and not after_month
    return not (titled or _TITLE_AFTER.match(text, end))
