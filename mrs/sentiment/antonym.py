"""Turn every word that carries the opinion into its opposite. The label must flip."""

from __future__ import annotations

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import match_case

from ..articles import fix_article
from .labels import side_of
from .polarity import compound_range, is_name, is_word, whole_word
from .reversing.antonym_choice import opposites_of
from .reversing.remainder import check_remainder, check_simple
from .scope import NEGATORS


def transform(example: Example, rng: Random) -> Outcome:
    """Return edits that replace each opinion word of a short text with its opposite, and keep "a" or "an" right.

    No opposite repeats a word of the text. Skip a text that is negated or an imperative, that has an opinion word on
    the other side from its label, or whose other words may keep the opinion.
    """
    side, doc = side_of(example.label), example.doc
    if isinstance(side, Skip):
        return side
    if skip := check_simple(doc):
        return skip
    if any(token.lower_ in NEGATORS and not is_name(token) for token in doc):
        return Skip("already negated")
    if doc[0].lower_ in ("make", "be", "have"):
        return Skip("an imperative")
    edits: list[Edit] = []
    changed: set[int] = set()
    used = {whole_word(token) for token in doc}
    if "just" in used:
        used.add("good")  # "just good" would be faint praise
    for token in doc:
        if token.i in changed or not is_word(token) or is_name(token):
            continue
        opposites = opposites_of(token)
        if opposites is None:
            continue
        if opposites.side == -side:
            return Skip("an opinion word disagrees with the label")
        word = next((choice for choice in opposites.choices if choice not in used), None)
        if word is None:
            return Skip("an opposite would be repeated")
        used.add(word)
        start, end = compound_range(token)
        span = doc[start:end]
        changed.update(range(start, end))
        edits += fix_article(doc.text, token.idx, word)
        edits.append(Edit(span.start_char, span.end_char, match_case(word, span.text)))
    if not edits:
        return Skip("no opinion word with a safe opposite")
    return check_remainder(doc, changed) or edits
