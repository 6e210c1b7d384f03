"""The names of labels, and what a name says of its class."""

import re
import unicodedata

NLI_LABELS = ("contradiction", "entailment", "neutral")

INVISIBLE = dict.fromkeys([0xFEFF, 0x200B])  # joining two files leaves a byte order mark in the middle
"""A table for `str.translate` that removes the characters that a name can hold unseen."""

_SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!")
NO_LABEL = ("", "-", "-1", "nan", *_SPREADSHEET_ERRORS)
"""What a cell holds where a row has no label."""

_WHOLE_NUMBER = re.compile(r"(-?\d+)(\.0+)?(e\+00)?")  # as pandas and NumPy write integers
_NEUTRAL = frozenset(("neutral", "neu", "mixed"))


def label_name(label: object) -> str:
    """Return the form in which labels are compared: in lower case, without outer spaces, and with 1.0 as 1."""
    name = unicodedata.normalize("NFKC", str(label)).translate(INVISIBLE).strip().casefold()
    whole = _WHOLE_NUMBER.fullmatch(name)
    return whole[1] if whole else name


def is_neutral(label: str) -> bool:
    """Tell whether one of a label's words is "neutral", "neu" or "mixed"."""
    return not _NEUTRAL.isdisjoint(re.findall(r"[^\W_]+", label.casefold()))
