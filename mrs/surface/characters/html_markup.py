"""Tags and entities that a scraper leaves behind. None stresses, strikes out or hides a word."""

from html.entities import codepoint2name
from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import is_editable

from ..sites import all_words, at_most, one_way, respace, rewrite_matches

_WRAPPERS = (("<p>", "</p>"), ("<div>", "</div>"), ("<div><p>", "</p></div>"), ('<div class="text">', "</div>"))
_BREAKS = ("<br>", "<br />", " <br> ")
_ENTITIES = {"'": "&#39;"} | {chr(code): f"&{name};" for code, name in codepoint2name.items()}
# An ampersand before letters may start an entity that has lost its semicolon.
_ESCAPABLE = regex.compile(r"""(?:["'‘’“”«»–—…À-ÖØ-öø-ÿ]|&(?![a-z#]))(?![\p{M}\u200c\u200d])""")


def _wrap(example: Example, rng: Random) -> list[Edit]:
    """Return the edits that put each text between a pair of block tags, such as <p> and </p>."""
    opening, closing = rng.choice(_WRAPPERS)
    return [
        edit
        for part, text in enumerate(example.texts)
        if is_editable(text, 0, 1) or text.startswith("<")  # an emoticon is one only after a space
        for edit in (Edit(0, 0, opening, part), Edit(len(text), len(text), closing, part))
    ]


def _span(example: Example, rng: Random) -> list[Edit]:
    """Return the edits that put one random word in a <span>. Empty if there is no word."""
    found = [(part, word) for part, word in all_words(example) if word[0][0].isalpha()]
    return [
        Edit(at, at, tag, part)
        for part, word in at_most(1, found, rng)
        for at, tag in zip(word.span(), ("<span>", "</span>"), strict=True)
    ]


def transform(example: Example, rng: Random) -> Outcome:
    """Return one variant with tags ("wrapped", "span" or "line-break"), and "entities", which escapes characters."""
    tags = {
        "wrapped": _wrap(example, rng),
        "span": _span(example, rng),
        "line-break": at_most(1, respace(example, rng.choice(_BREAKS)), rng),
    }
    entities = rewrite_matches(example, _ESCAPABLE, lambda character: _ENTITIES[character])
    return {**one_way(tags, rng), "entities": entities or Skip("no character to write as an entity")}
