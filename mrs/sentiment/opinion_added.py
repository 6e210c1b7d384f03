"""Add a short sentence that agrees with the label. The opinion must not read as weaker."""

from random import Random

import regex

from alteron.corpus import Example, Outcome, Skip

from ..addition import append, is_finished, prepend
from ..wordlists import word_set
from .labels import side_of
from .vocabulary import read_sides

_OPINIONS = read_sides(__file__, "added_opinions")
_LEAD_INS = ("Overall", "All in all", "In short", "All things considered")

_ADVICE = regex.compile("recommend|advise")
_OPENING = regex.compile(r"\s*+(\p{Lu}\p{L}*)")
_CONNECTIVES = word_set("and but however instead nevertheless nonetheless nor or otherwise still yet")


def transform(example: Example, rng: Random) -> Outcome:
    """Return the edit that adds a random sentence on the label's side, such as "I loved it.", before or after the text.

    The variant is "start" or "end", and at the end the sentence gets a lead-in such as "Overall". Skip a label that
    names no side, and a text without letters.
    """
    side = side_of(example.label)
    if isinstance(side, Skip):
        return side
    if not any(map(str.isalpha, example.text)):
        return Skip("the text has no words")
    opinions = [sentence for sentence in _OPINIONS if _OPINIONS[sentence] == side]
    # A review may recommend what it scorns ("so bad that I recommend it"), and must not be contradicted.
    if "recommend" in example.text.lower():
        opinions = [sentence for sentence in opinions if not _ADVICE.search(sentence)]
    opinion = rng.choice(opinions)
    if _opens_afresh(example.text) and (rng.random() < 0.5 or not is_finished(example.text)):
        return {"start": [prepend(example.text, opinion)]}
    # Without a lead-in, "it" would mean whatever the last sentence was about.
    if not opinion.startswith("I "):
        opinion = opinion[0].lower() + opinion[1:]
    return {"end": [append(example.text, f"{rng.choice(_LEAD_INS)}, {opinion}")]}


def _opens_afresh(text: str) -> bool:
    """Tell whether another sentence can come first. "I loved it. But it is fun." makes no sense."""
    opening = _OPENING.match(text)
    return opening is not None and opening[1].lower() not in _CONNECTIVES
