"""Chinese and Japanese punctuation in its other usual form, as another input method writes it."""

from random import Random

import regex

from alteron.corpus import Example, Outcome, Skip

from ..characters.punctuation_add import final_stop
from ..sites import rewrite_matches

_TO_HALF = str.maketrans("，、。！？：；", ",,.!?:;")
_TO_FULL = str.maketrans(",.!?:;", "，。！？：；")
_TO_JAPANESE = _TO_FULL | str.maketrans(",", "、")
# After a digit or a Latin letter, a mark may belong to a number, a time or an abbreviation.
_AFTER_WORD = r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}ー])"
_FULL = regex.compile(_AFTER_WORD + r"[，、。！？：；]++")
_HALF = regex.compile(_AFTER_WORD + r"(?:[,!?]++|[:;](?![()DPp-])|\.(?![.A-Za-z0-9]))")  # no face and no ellipsis


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "half-width", with the marks of ASCII, and "full-width", the reverse.

    Queries and commands often have no mark at all. A short statement then gets "final-stop", which ends it with "。".
    """
    to_full = _TO_JAPANESE if example.language == "ja" else _TO_FULL
    variants = {
        "half-width": rewrite_matches(example, _FULL, lambda marks: marks.translate(_TO_HALF)),
        "full-width": rewrite_matches(example, _HALF, lambda marks: marks.translate(to_full)),
    }
    if not any(variants.values()):
        variants = {"final-stop": [edit for part, text in enumerate(example.texts) for edit in final_stop(text, part)]}
    return {name: edits for name, edits in variants.items() if edits} or Skip("no punctuation that has another form")
