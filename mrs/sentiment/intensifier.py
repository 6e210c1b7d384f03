"""Put an intensifying adverb before an opinion word that agrees with the label. The opinion must not read as weaker."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Example, Followup, Outcome, Skip

from ..articles import article_for
from ..wordlists import read_words
from .degree_sites import MODIFIERS, choose_site, insert, is_attitude_verb, lacks_room, unused
from .labels import side_of
from .opinion import spelling, verdict
from .scope import NEGATORS
from .vocabulary import EXTREME, PREDICATIVE

if TYPE_CHECKING:
    from spacy.tokens import Token

_BARELY_GRADABLE = frozenset(read_words(__file__, "barely_gradable_adjectives"))

_FOR_GRADABLE = ("very", "really", "extremely", "incredibly")
_FOR_EXTREME = ("absolutely", "truly")
_FOR_ANY = ("really", "truly")
_ADVERBS = frozenset(_FOR_GRADABLE + _FOR_EXTREME)
_LAST_WORD = regex.compile(r"(?r)([\w'’]*)\s*")


def transform(example: Example, rng: Random) -> Outcome:
    token = choose_site(example, rng, lacks_room)
    if isinstance(token, Skip):
        return token
    return insert(example.text, rng.choice(unused(_adverbs_for(token), token)), token)


def _adverbs_for(token: Token) -> tuple[str, ...]:
    if is_attitude_verb(token) or spelling(token) in _BARELY_GRADABLE:
        return _FOR_ANY
    return _FOR_EXTREME if spelling(token) in EXTREME else _FOR_GRADABLE


def validate(example: Example, followup: Followup) -> Skip | None:
    source, result = example.text.lower().split(), followup.text.lower().split()
    added = followup.edits[-1].replacement.lower().split()[:1] if followup.edits else []
    if len(result) != len(source) + 1 or not _ADVERBS.intersection(added):
        return Skip("the change is not one added adverb")
    *earlier, edit = followup.edits
    start = edit.start + sum(len(other.replacement) - (other.end - other.start) for other in earlier)
    before = found[1].lower() if (found := _LAST_WORD.match(followup.text, endpos=start)) else ""
    if before in ("a", "an") and before != article_for(added[0]):
        return Skip("the article does not suit the adverb")
    if before in MODIFIERS | NEGATORS or before.endswith(("n't", "n’t")):
        return Skip("the adverb follows a negation or another adverb of degree")
    target = next((token for token in example.doc if token.idx == edit.start), None)
    if target is None or (verdict(target) or PREDICATIVE.get(target.lower_)) != side_of(example.label):
        return Skip("the adverb strengthens no word that agrees with the label")
    return None
