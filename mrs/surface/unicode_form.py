"""The same characters in other code points: the follow-up equals the source under NFKC."""

from collections.abc import Callable
from functools import partial
from random import Random
from unicodedata import normalize

import regex

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import find_phrases

from .scatter import all_words, one_way, respace, some

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_LIGATURE = regex.compile(r"(?:ff[il]?|f[il])(?!\p{M})")
_DOTS = regex.compile(r"(?<!\.)\.\.\.(?!\.)")
# NFKC folds more than these, but it changes what "10²" and "1½" say.
_FOLDABLE = regex.compile(r"[…\xa0ﬀ-ﬄ０-９Ａ-Ｚａ-ｚ]++(?!\p{M})")


def _rewrite(example: Example, pattern: regex.Pattern[str], change: Callable[[str], str]) -> list[Edit]:
    return [
        Edit(*found.span(), change(found[0]), part)
        for part, text in enumerate(example.texts)
        for found in find_phrases(pattern, text)
    ]


def _canonical(example: Example) -> dict[str, list[Edit]]:
    found = list(all_words(example))
    return {
        form.lower(): [
            Edit(*word.span(), new, part) for part, word in found if (new := normalize(form, word[0])) != word[0]
        ]
        for form in ("NFC", "NFD")
    }


def _compatible(example: Example, rng: Random) -> dict[str, list[Edit]]:
    plain = [(part, word) for part, word in all_words(example) if word[0].isascii() and word[0].isalpha()]
    return {
        "full-width": [Edit(*word.span(), word[0].translate(_FULL_WIDTH), part) for part, word in some(plain, rng)],
        "ligatures": _rewrite(example, _LIGATURE, _LIGATURES.__getitem__),
        "ellipsis": _rewrite(example, _DOTS, lambda dots: "…"),
        "no-break-spaces": some(respace(example, "\xa0"), rng),
        "folded": _rewrite(example, _FOLDABLE, partial(normalize, "NFKC")),
    }


def transform(example: Example, rng: Random) -> Outcome:
    variants = one_way(_canonical(example), rng) | one_way(_compatible(example, rng), rng)
    return variants or Skip("no character has another form")


def validate(example: Example, followup: Followup) -> Skip | None:
    if [normalize("NFKC", text) for text in example.texts] != [normalize("NFKC", text) for text in followup.texts]:
        return Skip("the texts differ under NFKC")
    return None
