"""Put an intensifying adverb before an opinion word that agrees with the label. The opinion must not read as weaker."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import is_editable, match_case

from ..articles import article_for, fix_article
from ..wordlists import word_set
from .labels import side_of
from .lexicon import ATTITUDE_VERBS, EXTREME, GRADABLE, GRADABLE_PREDICATIVE, PREDICATIVE
from .opinion import compound, is_name, spelling, verdict, word_at
from .scope import NEGATORS, scopes

if TYPE_CHECKING:
    from spacy.tokens import Token

_FOR_GRADABLE = ("very", "really", "extremely", "incredibly")
_FOR_EXTREME = ("absolutely", "truly")
_FOR_VERBS = ("really", "truly")
_ADVERBS = frozenset(_FOR_GRADABLE + _FOR_EXTREME + _FOR_VERBS)

_DEGREES = _ADVERBS | word_set("as bit how however least less little more most much pretty quite rather so that too")
_OPENERS = word_set(", ; : ( -- — – ... … and but yet also still")
_NO_ADVERB_AFTER = word_set("any both every own same other only such of")
_DETERMINERS = ("DET", "PRON", "PART", "NUM")
_LAST_WORD = regex.compile(r"(?r)([\w'’]*)\s*")


def transform(example: Example, rng: Random) -> Outcome:
    side = side_of(example.label)
    if isinstance(side, Skip):
        return side
    found = [
        (token, scope or _obstacle(example, token)) for token, scope in scopes(example.doc) if _side(token) == side
    ]
    if not found:
        return Skip("no gradable opinion word agrees with the label")
    free = [token for token, obstacle in found if not obstacle]
    if not free:
        return Skip(found[0][1])
    # A predicate is the likeliest to judge the work, and the likeliest to read well with an adverb.
    token = rng.choice([token for token in free if token.dep_ == "acomp"] or free)
    return _insert(rng.choice(_adverbs_for(token)), token)


def _side(token: Token) -> int:
    """The side of a word that an adverb can strengthen."""
    word = spelling(token)
    if compound(token)[0] != token.i or is_name(token):
        return 0
    if token.pos_ == "VERB" and token.lemma_ in ATTITUDE_VERBS:
        return verdict(token) if word_at(token, -1) in ("i", "we") else 0
    if token.pos_ != "ADJ" and token.dep_ not in ("amod", "acomp") and "-" not in word:
        return 0
    if word in GRADABLE_PREDICATIVE:
        return PREDICATIVE[word] if token.dep_ == "acomp" else 0
    return verdict(token) if word in GRADABLE or word in EXTREME else 0


def _obstacle(example: Example, token: Token) -> str:
    if not is_editable(example.text, token.idx, token.idx + len(token)):
        return "the opinion word is in a URL, handle, markup or code"
    if token.pos_ == "VERB" and token.lemma_ in ATTITUDE_VERBS:
        return ""
    if _is_modified(token):
        return "the opinion word is already modified"
    return "" if _has_room(token) else "an adverb would not fit before the opinion word"


def _is_modified(token: Token) -> bool:
    before, end = word_at(token, -1), compound(token)[1]
    if before in _DEGREES or word_at(token, end - token.i) == "enough" or word_at(token, -2) in ("kind", "sort"):
        return True
    if before and before not in _OPENERS and token.nbor(-1).pos_ == "ADV":
        return True
    # In "too long and dull" the adverb covers both words.
    first = token.head if token.dep_ == "conj" else token
    return word_at(first, -1) in ("too", "so", "as", "more", "most", "less", "how")


def _has_room(token: Token) -> bool:
    """Whether the word opens its phrase: "a big very dull film" and "for very good" are not English."""
    end = compound(token)[1]
    head = token.doc[end - 1] if end - token.i > 1 else token
    if head.dep_ not in ("amod", "acomp", "conj", "ROOT", "oprd", "attr", "ccomp"):
        return False
    if token.i and not token.nbor(-1).whitespace_ and not token.nbor(-1).is_space and word_at(token, -1) != "(":
        return False
    if token.is_title and word_at(token, 1) and token.nbor().is_title:
        return False
    if token.is_sent_start or word_at(token, -1) in _OPENERS:
        return True
    before = token.nbor(-1)
    if before.lower_ in _NO_ADVERB_AFTER and (before.lower_ != "of" or head.dep_ != "amod"):
        return False
    if (before.lower_, token.lower_) == ("the", "perfect"):  # a superlative in all but form
        return False
    if before.pos_ in (*_DETERMINERS, "ADP"):
        return head.dep_ == "amod"
    return before.pos_ in ("AUX", "VERB") and before.dep_ != "amod"


def _adverbs_for(token: Token) -> list[str]:
    word = spelling(token)
    adverbs = (
        _FOR_EXTREME if word in EXTREME else _FOR_GRADABLE if word in GRADABLE or word in PREDICATIVE else _FOR_VERBS
    )
    if word == "great":  # "an absolutely great film" is stilted
        adverbs = _FOR_VERBS
    nearby = {word_at(token, offset) for offset in range(-4, 5)}
    return [adverb for adverb in adverbs if adverb not in nearby and adverb[:6] != word[:6]] or list(adverbs)


def _insert(adverb: str, token: Token) -> list[Edit]:
    if token.is_title:  # the capital moves to the adverb
        return [
            *fix_article(token.doc.text, token.idx, adverb),
            Edit(token.idx, token.idx + 1, f"{adverb.title()} {token.lower_[0]}"),
        ]
    return [
        *fix_article(token.doc.text, token.idx, adverb),
        Edit(token.idx, token.idx, f"{match_case(adverb, token.text)} "),
    ]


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
    if before in _DEGREES | NEGATORS or before.endswith(("n't", "n’t")):
        return Skip("the adverb follows a negation or another adverb of degree")
    target = next((token for token in example.doc if token.idx == edit.start), None)
    if target is None or (verdict(target) or PREDICATIVE.get(target.lower_)) != side_of(example.label):
        return Skip("the adverb strengthens no word that agrees with the label")
    return None
