"""Weekdays, months and years: how each is written, what ties it to the rest of a text, and what may replace it."""

from collections.abc import Callable
from typing import NamedTuple

import regex


class Unit(NamedTuple):
    """One kind of date (weekday, month or year): the patterns that find it, and the values that may replace it."""

    name: str
    pattern: regex.Pattern[str]
    """Everything that may be a mention."""
    frame: regex.Pattern[str]
    """Matches at a mention that is surely a date."""
    links: regex.Pattern[str]
    """Words that may contradict a new date, or from which a reader could work out the old one."""
    nearby: Callable[[str], list[str]]
    """Gives the values that may replace one in lower case: none, if it has a meaning of its own."""


def _any_word(*lists: str) -> regex.Pattern[str]:
    """Return a pattern that matches, as a whole word in any case, any of the space-separated patterns given."""
    return regex.compile(rf"\b(?:{'|'.join(' '.join(lists).split())})\b", regex.IGNORECASE)


HISTORIC_YEAR = r"1(?:[0-8]\d|9[0-4])\d"  # 1000 to 1949

_WORKDAYS = "monday tuesday wednesday thursday friday".split()
_MONTHS = "january february march april may june july august september october november december".split()
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_MONTH = rf"(?:{'|'.join(month for month in _MONTHS if month != 'may')}|(?-i:May))"
_SHORT_MONTH = r"(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_DAY_OF_MONTH = rf"(?:{_MONTH}|{_SHORT_MONTH})\.?\s\d\d?(?:st|nd|rd|th)? \d\d?(?:st|nd|rd|th)?\s(?:of\s)?{_MONTH}"
_OCCASIONS = r"""
    holidays? christmas xmas easter thanksgiving halloween passover ramadan hanukkah lent valentine\w* new\syear\w*
    (?:labor|memorial|independence|election|veterans)\sday anniversar\w+ 9/11 \d+/\d+/\d+
"""
_HISTORY = r"""
    wars? wwi+ ww[12] \w+war battles? revolution\w* independen\w+ invasion invaded treaty assassinat\w+ nazis? soviet
    olympics? world\scup earthquake titanic hitler pandemic covid lockdowns?
"""


def _other_workdays(day: str) -> list[str]:
    # Saturday and Sunday are days off, and Friday leads into them, so none of the three is ever chosen.
    return [other for other in _WORKDAYS[:4] if other != day] if day in _WORKDAYS else []


def _months_of_the_season(month: str) -> list[str]:
    """Return the other months of a month's season. December has none, since January is in another year."""
    if month not in _MONTHS:
        return []
    seasons = {name: number // 3 for number, name in enumerate(_MONTHS, 1)}
    return [other for other in _MONTHS if other != month and seasons[other] == seasons[month]]


def _years_of_the_decade(text: str) -> list[str]:
    """Return the years from two before to one after, within the decade. No landmark year comes or goes."""
    year = int(text)
    near = [other for other in range(year - 2, year + 2) if other != year and other // 10 == year // 10]
    return [str(other) for other in near if not (_is_landmark(other) or _is_landmark(year))]


def _is_landmark(year: int) -> bool:
    return (
        year % 100 == 0 or year in (1492, 1776, 1789, 1929, 1984, 2001) or 1914 <= year <= 1918 or 1939 <= year <= 1945
    )


_WEEKDAY = Unit(
    "weekday",
    _any_word(_DAY),
    regex.compile(
        r"(?i)(?<!\b(?:the|for|happy|finally|it ?['’]?s|it is|like a) )"
        r"(?!friday (?:night|evening|prayer)|monday (?:night|morning|blues))"
    ),
    _any_word(
        _OCCASIONS,
        _DAY_OF_MONTH,
        r"days? week\w* midweek today tonight tomorrow yesterday eve sabbath (?-i:Mon|Tues?|Wed|Thu|Thurs|Fri|Sat)",
    ),
    _other_workdays,
)
MONTH = Unit(
    "month",
    _any_word(_MONTH),
    # Several months are also names or common words. Days past the 28th are not in every month.
    regex.compile(
        r"""(?! (?i: september\s11 | july\s4 | december\s(?:7|2[45]) | (?:january|april|may)\s1 ) (?!\d) )
        (?: (?<=\b(?i:in|since|until|last|next|early|late|during)\s) \p{Lu}\w+\b (?!\s\d\d?(?!\d)|\s?['’]s)
          | (?<=\b(?:in|since|until)\s) \p{Ll}++ (?!\s\d\d?(?!\d)|\s?['’]s)
          | (?<!\d\w{0,2}\s(?:of\s)?) \p{Lu}\w+ ,?\s (?:[1-9]|1\d|2[0-8]|\d{4}) (?:st|nd|rd|th)?\b )""",
        regex.VERBOSE,
    ),
    _any_word(
        _OCCASIONS,
        _HISTORY,
        _DAY,
        _SHORT_MONTH,
        rf"""month\w* weeks? days quarter\w* seasons? spring\w* summer\w* autumn fall winter\w* snow\w* equinox solstice
        half mid\w*year year.end of\sthe\syear elections? festival\w* birthday {HISTORIC_YEAR}""",
    ),
    _months_of_the_season,
)
_YEAR = Unit(
    "year",
    _any_word(r"(?:1[0-9]|20)[0-9][0-9]"),
    regex.compile(
        rf"""(?: (?<=\b(?:in|since|until|during|circa|year|early|late|{_MONTH},?)\s) \d++
               | (?<=\b(?:of|(?<!\b(?:up|down)\s)by|from)\s) \d++ (?=\s?(?:[,.;)!]|$))
               | (?<=\b(?:the|his|her|their|s)\s) \d++ (?=\s(?:film|movie|version|original|classic|remake|novel|report))
               | (?<=\(\s?) \d++ (?=\s?\))
             ) (?! [.,]\d | \s?['’]s | \s(?:b\.?c|a\.?d|ft|feet|lbs|pounds|miles|\w{{3,}}(?<!thi|wa|ha)s)\b )""",
        regex.IGNORECASE | regex.VERBOSE,
    ),
    _any_word(
        _HISTORY,
        _DAY,
        rf"{_MONTH}(?:\s\d\d?)?,?\s{HISTORIC_YEAR}",  # so exact a date, so long ago, is that of a known event
        r"""years decades? centur\w+ millenni\w+ anniversar\w+ aged? \w+.year.old ago leap elections? elected
        \d*0\s?['’]?s (?:twen|thir|for|fif|six|seven|eigh|nine)ties nineteen \d+/\d+/\d+ (?<=['’])\d\d
        (?:a|one|next|following|previous|last|this)\syear (?:in|of|since|was|am|is)\s\d\d""",
    ),
    _years_of_the_decade,
)
UNITS = (_WEEKDAY, MONTH, _YEAR)
