"""Whether a negation after the verb reaches all of a claim's opinion, and turns it into its opposite."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ...tokens import word_at
from ...wordlists import word_set
from ..labels import NEGATIVE, POSITIVE
from ..opinion import is_alone, is_name, leaning, lemma, spelling, verdict
from ..vocabulary import read_kinds
from .judgement import Judgement
from .word_tests import QUANTIFIERS, breaks, is_finite, is_noun, leans, quality, thing

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

OTHER_OPINION = Skip("another clause or phrase keeps the opinion")

_DEFINITE = word_set("the this these those its his her their my our your 's ’s")
_STRESSES = word_set("especially just particularly so")  # before the opinion, these start no clause
_TOPICS = word_set("about as at into of on")
_TAKE_OBJECT = word_set("fail lack succeed suffer worth worthy")
_NO_OPPOSITE = read_kinds(__file__, "weak_denials")["no opposite"]
# That no harm was done is no praise.
_HARMS = word_set("cheapen hamper hinder mar ruin smother spoil")
# In the past tense these report an event, and its denial only that nothing happened: "the payment did not fail".
_MISHAPS = word_set("collapsed failed stalled suffered")
_MAX_TAIL = 20  # tokens
_MAX_UNREACHED = {POSITIVE: 13, NEGATIVE: 8}  # complaints are worded in more ways than a lexicon knows


def check_reach(found: Judgement, side: int) -> Skip | None:
    if _has_clause(found) or _has_aside(found) or _tail_judges(found, side):
        return OTHER_OPINION
    if _is_quantified(found):
        return Skip("a quantifier")
    if _is_mixed(found, side):
        return Skip("the clause mixes praise and complaint")
    if _is_left_neutral(found, side):
        return Skip("the result would be merely neutral")
    return OTHER_OPINION if _is_presupposed(found) else None


def loose_comma(found: Judgement) -> Token | None:
    """The comma before a further description of the same thing: "a fine film, full of wit", "a gem, a true delight"."""
    if not found.is_noun or found.phrase[0].lower_ in ("the", "one", "with"):
        return None
    doc, side = found.phrase.doc, leans(found.carriers[0])
    for word in doc[found.carriers[0].i + 1 : max(found.tail.end - 2, 0)]:
        if _stops(word) or word.lower_ in ("that", "who", "which"):
            break
        if word.text == "," and word.nbor(-1).pos_ == "NOUN" and is_noun(word.nbor(-1)):
            sides = [verdict(other) or thing(other) for other in doc[word.i : found.tail.end]]
            filled = word.nbor().tag_ == "VBN" and word_at(word, 2) == "with"
            describes = filled or word_at(word, 1) in ("a", "an", "with", "full")
            return word if describes and side in sides and -side not in sides else None
    return None


def _is_left_neutral(found: Judgement, side: int) -> bool:
    verb, tail = found.claim.verb, [word.lower_ for word in found.tail]
    if verb.lower_ in _MISHAPS and tail[:1] != ["to"]:
        return True
    if lemma(verb) == "lack" and len(tail) == 2 and tail[0] in ("a", "an"):  # "lacks a kettle"
        return True
    if lemma(verb) == "feel" and found.claim.subject.root.lower_ in ("i", "we") and tail[:1] == ["for"]:
        return True  # "I feel bad for them" is sympathy
    # "Is still not slow" and "is not slow again" no longer say that anything is right.
    if side == NEGATIVE and (word_at(found.claim.finite, 1) == "still" or found.last.lower_ == "again"):
        return True
    return all(spelling(word) in _NO_OPPOSITE or lemma(word) in _HARMS for word in found.carriers)


def _has_clause(found: Judgement) -> bool:
    phrase, tail, first = found.phrase, found.tail, found.carriers[0]
    if any(breaks(word) for word in found.claim.rest if word.i > first.i or word.lower_ not in _STRESSES):
        return True
    if len(tail) and any(word.lower_ == "so" for word in phrase):  # "so dull that I left"
        return True
    if any(word.tag_ == "PRP" for word in phrase[1:]):
        return True
    if any(word.lower_ == "and" and word_at(word, 1) in _DEFINITE for word in phrase):  # "is thin and its cast dull"
        return True
    return any(map(is_finite, tail.doc[found.claim.rest.start : min(_definition(found), _retelling(found))]))


def _has_aside(found: Judgement) -> bool:
    phrase, tail, joint = found.phrase, found.tail, loose_comma(found)
    if len(phrase) and any(word.lower_ in (",", "and") or leans(word) for word in found.middle[1:]):
        return True
    if any(word.text == "," and word != joint and not _is_listing(word, found) for word in (*phrase, *tail)):
        return True
    if len(tail) and word_at(tail[0], -1) in (",", "and") and tail[0].nbor(-1) != joint:
        return word_at(tail[0], -1) == "," or tail[0].lower_ not in ("full", "worth")
    if tail.text.lower() in ("at that", "at best"):
        return True
    return any(word.lower_ == "and" and _adds_predicate(word, found) for word in tail[:-1])


def _is_listing(comma: Token, found: Judgement) -> bool:
    """Whether a comma parts the items of a list."""
    phrase = found.phrase
    before, later = comma.nbor(-1), comma.doc[comma.i + 1 : phrase.end if comma.i < phrase.end else found.tail.end]
    if not len(later) or later[0].pos_ in ("DET", "ADP") or (later[0].tag_ == "VBG" and not quality(later[0])):
        return False
    if is_noun(before):
        nouns = later[0].pos_ == "NOUN" or (later[0].pos_ in ("CCONJ", "ADJ") and comma.i > phrase.end)
        return nouns and later[0].lower_ != "full" and any(word.lower_ == "and" for word in later[:6])
    if (before.pos_ in ("ADV", "PRON") and not quality(before)) or word_at(comma, 1) + word_at(comma, 2) == "and,":
        return False
    # "A warm, funny film" is one phrase. "Warm, Anna" and "warm, good prices" are two.
    modifies = comma.i > phrase.end or any(word.pos_ == "DET" for word in phrase) or bool(thing(later[-1]))
    return any(word.lower_ == "and" for word in later) or (modifies and len(later) > 1 and is_noun(later[-1]))


def _adds_predicate(conjunction: Token, found: Judgement) -> bool:
    """A second predicate, after the first one's tail, is out of the negation's reach."""
    if conjunction.head.i >= found.tail.start or conjunction.i > _definition(found):
        return False
    return not found.is_noun or conjunction.nbor().pos_ not in ("NOUN", "PROPN", "ADJ")


def _definition(found: Judgement) -> int:
    """Where a clause starts that is negated along with its noun ("a drama that dares"), or else the claim's end."""
    for word in found.tail if found.is_noun else ():
        relative = word.lower_ in ("that", "which") or (word.lower_ == "who" and word.i == found.tail.start)
        if (relative and word.tag_ != "DT") or (found.is_ranked and word.tag_ == "PRP"):  # "the best I have seen"
            return word.i
        if _stops(word):
            break
    return found.tail.end


def _retelling(found: Judgement) -> int:
    """Where a clause starts that only retells the story ("about a man who loses his job"), or else the claim's end."""
    tail = found.tail
    if found.is_noun and len(tail) and tail[0].lower_ in _TOPICS and all(word.lower_ != "from" for word in tail):
        return next((word.i for word in tail if word.tag_ in ("WP", "WP$", "WDT")), tail.end)
    return tail.end


def _stops(word: Token) -> bool:
    """A negation reaches into "with fine songs", but takes "about its fine songs" for granted."""
    is_preposition = word.tag_ == "IN" and word.lower_ not in ("of", "with", "that") and is_alone(word)
    return is_preposition or word.lower_ in _DEFINITE


def _tail_judges(found: Judgement, side: int) -> bool:
    tail = found.tail
    if len(tail) > _MAX_TAIL:
        return True
    if _definition(found) < tail.end or (found.is_noun and found.phrase[-1].lower_ == "job"):  # "a fine job of ..."
        return any(word.lower_ in ("this", "these", "its") and leans(word.nbor()) == side for word in tail[:-1])
    left = _unreached(found)
    if len(left) > _MAX_UNREACHED[side] or (side == NEGATIVE and any(word.lower_ == "like" for word in left)):
        return True
    # "For its pace" gives the grounds, which a negation leaves standing.
    if any(word.lower_ in ("for", "with", "in", "by") and word_at(word, 1) in ("its", "their") for word in left):
        return True
    # After "a fine film about", a noun that only leans names the topic.
    return any((verdict if found.is_noun and word.pos_ == "NOUN" else leans)(word) == side for word in left)


def _unreached(found: Judgement) -> Span:
    tail = found.tail
    if not len(tail) or (found.is_noun and _stops(tail[0])):
        return tail
    describes = tail[0].lower_ == "with" and word_at(tail[0], 1) not in _DEFINITE
    if found.is_noun or describes or lemma(found.carriers[0]) in _TAKE_OBJECT:
        return tail.doc[next((word.i for word in tail[1:] if _stops(word)), tail.end) : tail.end]
    return tail


def _is_quantified(found: Judgement) -> bool:
    if any(word.lower_ == "always" for word in found.tail):  # "as always"
        return True
    words = (word for word in (*found.claim.subject, *found.claim.rest) if word.lower_ in QUANTIFIERS)
    return not all(is_name(word) or not is_alone(word) or _is_denied(word, found) for word in words)


def _is_denied(quantifier: Token, found: Judgement) -> bool:
    """Whether a quantifier is denied along with the opinion, as in "a lot of fun" and "fun for all ages"."""
    verb, word = found.claim.verb, quantifier.lower_
    if quantifier.i < verb.i:
        return False
    if word == "both":
        return quantifier.i == verb.i + 1 and lemma(verb) == "be"
    if (
        quantifier in found.carriers
        or word in ("another", "lot", "lots", "plenty")
        or quantifier.i > _definition(found)
    ):
        return True
    if quantifier.i < found.tail.start or not len(found.phrase) or word in ("times", "points", "else", "least"):
        return False
    return word in ("all", "any", "every") or (found.is_noun and quantifier.pos_ != "ADV")


def _is_mixed(found: Judgement, side: int) -> bool:
    words = [word for word in found.phrase if word.pos_ != "ADV"]
    if found.is_noun:
        return -side in map(verdict, words)
    # A thing that is "not bitter or truthful" is cleared of one fault.
    listed = any(leaning(word) == -side and quality(word) != side for word in words)
    return listed or (len(found.phrase) > 0 and -side in map(verdict, found.tail))


def _is_presupposed(found: Judgement) -> bool:
    """Denying "the draw is its fine cast" or "it is the fine cast that saves it" leaves the cast fine."""
    definite = [word for word in found.phrase if word.lower_ in _DEFINITE and word.i < found.carriers[-1].i]
    if not definite or found.is_ranked or word_at(definite[0], 1) in ("kind", "sort", "type"):
        return False
    subject = found.claim.subject.root
    is_cleft = subject.lower_ == "it" and any(word.lower_ in ("that", "who", "which") for word in found.tail)
    is_work = subject.lower_ in ("it", "this", "film", "movie") or subject.pos_ == "PROPN"
    plain = [word.lower_ for word in definite] == ["the"] and lemma(found.claim.verb) in ("be", "have")
    return is_cleft or not (is_work and plain)
