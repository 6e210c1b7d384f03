"""Put an intensifying adverb before an opinion word that agrees with the label. The opinion must not read as weaker."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Example, Followup, Outcome, Skip

from ..articles import article_for
from ..wordlists import read_words
from .degree_sites import MODIFIERS, adverb_obstacle, choose_site, insert_adverb, is_attitude_verb, without_echoes
from .labels import side_of
from .polarity import sure_side, whole_word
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
    """Return edits that put an adverb such as "very" or "truly" before one random opinion word, or a `Skip`.

    The word agrees with the label and has no degree yet.
    """
    token = choose_site(example, rng, adverb_obstacle)
    if isinstance(token, Skip):
        return token
    return insert_adverb(example.text, rng.choice(without_echoes(_adverbs_for(token), token)), token)


def _adverbs_for(token: Token) -> tuple[str, ...]:
    """Return the intensifying adverbs that suit the word: "very good", "absolutely superb", "really loved"."""
    if is_attitude_verb(token) or whole_word(token) in _BARELY_GRADABLE:
        return _FOR_ANY
    return _FOR_EXTREME if whole_word(token) in EXTREME else _FOR_GRADABLE


def validate(example: Example, followup: Followup) -> Skip | None:
    """Return a `Skip` unless the change is one intensifying adverb, before a word that agrees with the label.

    The adverb must suit any "a" or "an" before it, and follow no negation or other adverb of degree. None accepts the
    follow-up.
    """
    source, result = example.text.lower().split(), followup.text.lower().split()
    added = followup.edits[-1].replacement.lower().split()[:1] if followup.edits else []
    if len(result) != len(source) + 1 or not _ADVERBS.intersection(added):
        return Skip("the change is not one added adverb")
    *earlier, edit = followup.edits
    start = edit.start + sum(len(other.replacement) - (other.end - other.start) for other in earlier)
    last_word = _LAST_WORD.match(followup.text, endpos=start)
    before = last_word[1].lower() if last_word else ""
    if before in ("a", "an") and before != article_for(added[0]):
        return Skip("the article does not suit the adverb")
    if before in MODIFIERS | NEGATORS or before.endswith(("n't", "n’t")):
        return Skip("the adverb follows a negation or another adverb of degree")
    target = next((token for token in example.doc if token.idx == edit.start), None)
    if target is None or (sure_side(target) or PREDICATIVE.get(target.lower_)) != side_of(example.label):
        return Skip("the adverb strengthens no word that agrees with the label")
    return None
