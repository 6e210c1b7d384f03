"""Contractions made, and contractions written out."""

from itertools import pairwise
from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip

from ..sites import at_most
from .clitics import is_free
from .contraction_rules import Rule, contract, expand

_MOST = 3  # each edit rests on the parse, and one wrong edit spoils the pair


def _rewrite(example: Example, rng: Random, rule: Rule, reason: str) -> list[Edit] | Skip:
    """Return edits for a few of the neighbouring tokens that a rule rewrites, or a `Skip` with `reason` if none."""
    edits = []
    for part, (text, doc) in enumerate(zip(example.texts, example.docs, strict=True)):
        for first, second in pairwise(doc):
            if (written := rule(text, first, second)) and is_free(text, first, second):
                edits.append(Edit(first.idx, second.idx + len(second), written, part))
    return at_most(_MOST, edits, rng) or Skip(reason)


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "contracted" and "expanded", which make or write out up to three contractions each."""
    return {
        "contracted": _rewrite(example, rng, contract, "nothing that is safe to contract"),
        "expanded": _rewrite(example, rng, expand, "no contraction that is safe to write out"),
    }
