"""Other whitespace between the words, and padding around the text."""

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip

from ..sites import respace, some

_BETWEEN = {"tabs": ("\t",), "newlines": ("\n", "\r\n"), "space-runs": ("  ", "   ", "    ")}
_PADDING = (" ", "    ", "\t", "\n", "\n\n", "\r\n")


def _pad(example: Example, rng: Random) -> list[Edit]:
    """Return the edits that put whitespace before each text, after it, or both."""
    return [
        Edit(at, at, rng.choice(_PADDING), part)
        for part, text in enumerate(example.texts)
        for at in rng.choice([(0,), (len(text),), (0, len(text))])
    ]


def transform(example: Example, rng: Random) -> Outcome:
    """Return two variants: some spaces turned into tabs, newlines or runs of spaces, and "padding" around the text."""
    name = rng.choice(list(_BETWEEN))
    between = some(respace(example, rng.choice(_BETWEEN[name])), rng)
    return {name: between or Skip("no space between words"), "padding": _pad(example, rng)}
