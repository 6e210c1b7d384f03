"""Digits, Latin letters and katakana in their other width, as Chinese and Japanese input methods offer them."""

from random import Random
from unicodedata import normalize

import regex

from alteron.corpus import Example, Followup, Outcome, Skip

from ..sites import rewrite_matches

_TO_FULL = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
_TO_HALF_KATAKANA = {ord(normalize("NFKC", chr(code))): code for code in range(ord("ｦ"), ord("ﾟ") + 1)}
_HALF = regex.compile(r"[A-Za-z0-9]++(?:[.:][0-9]++)*+(?!\p{M})|[ｦ-ﾟ]++")
_FULL = regex.compile(r"[０-９Ａ-Ｚａ-ｚ]++(?:[．：][０-９]++)*+(?!\p{M})|[ァ-ヴ][ァ-ヴー]*+(?!\p{M})")


def _widened(run: str) -> str:
    return run.translate(_TO_FULL) if run.isascii() else normalize("NFKC", run)


def _narrowed(run: str) -> str:
    """Return a run in half width, where a katakana's voicing mark is a character of its own."""
    return normalize("NFKD", run).translate(_TO_HALF_KATAKANA)


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "full-width", as in "３０分", and "half-width", as in "30分" and "ﾎﾃﾙ"."""
    return {
        "full-width": rewrite_matches(example, _HALF, _widened) or Skip("no digit or letter in half width"),
        "half-width": rewrite_matches(example, _FULL, _narrowed) or Skip("no digit or letter in full width"),
    }


def validate(example: Example, followup: Followup) -> Skip | None:
    """Reject a follow-up that differs from its source in more than width."""
    if [normalize("NFKC", text) for text in example.texts] != [normalize("NFKC", text) for text in followup.texts]:
        return Skip("more than the width changed")
    return None
