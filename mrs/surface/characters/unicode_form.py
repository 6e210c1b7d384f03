"""The same characters in other code points: the follow-up equals the source under NFKC."""

from functools import partial
from random import Random
from unicodedata import normalize

import regex

from alteron.corpus import Edit, Example, Followup, Outcome, Skip

from ..sites import all_words, one_way, respace, rewrite_matches, rewrite_words, some

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_LIGATURE = regex.compile(r"(?:ff[il]?|f[il])(?!\p{M})")
_DOTS = regex.compile(r"(?<!\.)\.\.\.(?!\.)")
# NFKC folds more than these, but it changes what "10²" and "1½" say.
_FOLDABLE = regex.compile(r"[…\xa0ﬀ-ﬄ０-９Ａ-Ｚａ-ｚ]++(?!\p{M})")


def _compatible(example: Example, rng: Random) -> dict[str, list[Edit]]:
    """Return the edits, by variant, for each way of writing characters that NFKC folds together."""
    plain = [(part, word) for part, word in all_words(example) if word[0].isascii() and word[0].isalpha()]
    return {
        "full-width": [Edit(*word.span(), word[0].translate(_FULL_WIDTH), part) for part, word in some(plain, rng)],
        "ligatures": rewrite_matches(example, _LIGATURE, lambda letters: _LIGATURES[letters]),
        "ellipsis": rewrite_matches(example, _DOTS, lambda dots: "…"),
        "no-break-spaces": some(respace(example, "\xa0"), rng),
        "folded": rewrite_matches(example, _FOLDABLE, partial(normalize, "NFKC")),
    }


def transform(example: Example, rng: Random) -> Outcome:
    """Return up to two variants: the words in NFC or NFD, and one compatible form, such as ligatures or full width."""
    canonical = {form.lower(): rewrite_words(example, partial(normalize, form)) for form in ("NFC", "NFD")}
    variants = one_way(canonical, rng) | one_way(_compatible(example, rng), rng)
    return variants or Skip("no character has another form")


def validate(example: Example, followup: Followup) -> Skip | None:
    """Reject a follow-up that differs from its source once both are normalised to NFKC."""
    if [normalize("NFKC", text) for text in example.texts] != [normalize("NFKC", text) for text in followup.texts]:
        return Skip("the texts differ under NFKC")
    return None
