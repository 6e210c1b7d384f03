"""Whether a negation after the verb reaches all of a claim's opinion, and turns it into its opposite."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ...tokens import word_at
from ...wordlists import word_set
from ..labels import NEGATIVE, POSITIVE
from ..polarity import is_name, is_unhyphenated, lemma, likely_side, sure_side, whole_word
from ..vocabulary import read_kinds
from .judgement import Judgement
from .word_roles import QUANTIFIERS, adjective_side, is_finite, is_noun, noun_side, possible_side, starts_clause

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


def check_reach(judgement: Judgement, side: int) -> Skip | None:
    """Return a `Skip` if negating the verb would not turn the whole of a judgement into its opposite, or else None.

    It would not where another clause, an aside or the tail keeps the opinion, or the claim has a quantifier, mixes
    praise and complaint, would be left neutral, or takes its opinion for granted.
    """
    if _has_clause(judgement) or _has_aside(judgement) or _tail_judges(judgement, side):
        return OTHER_OPINION
    if _is_quantified(judgement):
        return Skip("a quantifier")
    if _is_mixed(judgement, side):
        return Skip("the clause mixes praise and complaint")
    if _is_left_neutral(judgement, side):
        return Skip("the result would be merely neutral")
    return OTHER_OPINION if _is_presupposed(judgement) else None


def apposition_comma(judgement: Judgement) -> Token | None:
    """Return the comma after a noun phrase that starts a further description on the same side, or None.

    There is one in "a fine film, full of wit", and in "a gem, a true delight".
    """
    if not judgement.is_noun_phrase or judgement.phrase[0].lower_ in ("the", "one", "with"):
        return None
    doc, side = judgement.phrase.doc, possible_side(judgement.carriers[0])
    for word in doc[judgement.carriers[0].i + 1 : max(judgement.tail.end - 2, 0)]:
        if _stops_negation(word) or word.lower_ in ("that", "who", "which"):
            break
        if word.text == "," and word.nbor(-1).pos_ == "NOUN" and is_noun(word.nbor(-1)):
            sides = [sure_side(other) or noun_side(other) for other in doc[word.i : judgement.tail.end]]
            is_filled_with = word.nbor().tag_ == "VBN" and word_at(word, 2) == "with"
            describes = is_filled_with or word_at(word, 1) in ("a", "an", "with", "full")
            return word if describes and side in sides and -side not in sides else None
    return None


def _is_left_neutral(judgement: Judgement, side: int) -> bool:
    """Tell whether the denial would take no side, as "the payment did not fail" and "is not unique" take none."""
    verb, tail = judgement.claim.verb, [word.lower_ for word in judgement.tail]
    if verb.lower_ in _MISHAPS and tail[:1] != ["to"]:
        return True
    if lemma(verb) == "lack" and len(tail) == 2 and tail[0] in ("a", "an"):  # "lacks a kettle"
        return True
    if lemma(verb) == "feel" and judgement.claim.subject.root.lower_ in ("i", "we") and tail[:1] == ["for"]:
        return True  # "I feel bad for them" is sympathy
    # "Is still not slow" and "is not slow again" no longer say that anything is right.
    if side == NEGATIVE and (word_at(judgement.claim.finite, 1) == "still" or judgement.last_word.lower_ == "again"):
        return True
    return all(whole_word(word) in _NO_OPPOSITE or lemma(word) in _HARMS for word in judgement.carriers)


def _has_clause(judgement: Judgement) -> bool:
    """Tell whether another clause, which the negation would not reach, starts after the claim's verb."""
    phrase, tail, first = judgement.phrase, judgement.tail, judgement.carriers[0]
    if any(starts_clause(word) for word in judgement.claim.rest if word.i > first.i or word.lower_ not in _STRESSES):
        return True
    if len(tail) and any(word.lower_ == "so" for word in phrase):  # "so dull that I left"
        return True
    if any(word.tag_ == "PRP" for word in phrase[1:]):
        return True
    if any(word.lower_ == "and" and word_at(word, 1) in _DEFINITE for word in phrase):  # "is thin and its cast dull"
        return True
    end = min(_defining_clause_start(judgement), _retelling_start(judgement))
    return any(map(is_finite, tail.doc[judgement.claim.rest.start : end]))


def _has_aside(judgement: Judgement) -> bool:
    """Tell whether a comma or an "and" adds a remark that the negation would not reach."""
    phrase, tail, comma = judgement.phrase, judgement.tail, apposition_comma(judgement)
    if len(phrase) and any(word.lower_ in (",", "and") or possible_side(word) for word in judgement.middle[1:]):
        return True
    if any(word.text == "," and word != comma and not _is_listing(word, judgement) for word in (*phrase, *tail)):
        return True
    if len(tail) and word_at(tail[0], -1) in (",", "and") and tail[0].nbor(-1) != comma:
        return word_at(tail[0], -1) == "," or tail[0].lower_ not in ("full", "worth")
    if tail.text.lower() in ("at that", "at best"):
        return True
    return any(word.lower_ == "and" and _adds_predicate(word, judgement) for word in tail[:-1])


def _is_listing(comma: Token, judgement: Judgement) -> bool:
    """Tell whether a comma parts the items of a list."""
    phrase = judgement.phrase
    end = phrase.end if comma.i < phrase.end else judgement.tail.end
    before, later = comma.nbor(-1), comma.doc[comma.i + 1 : end]
    if not len(later) or later[0].pos_ in ("DET", "ADP") or (later[0].tag_ == "VBG" and not adjective_side(later[0])):
        return False
    if is_noun(before):
        nouns = later[0].pos_ == "NOUN" or (later[0].pos_ in ("CCONJ", "ADJ") and comma.i > phrase.end)
        return nouns and later[0].lower_ != "full" and any(word.lower_ == "and" for word in later[:6])
    if before.pos_ in ("ADV", "PRON") and not adjective_side(before):
        return False
    if word_at(comma, 1) + word_at(comma, 2) == "and,":
        return False
    # "A warm, funny film" is one phrase. "Warm, Anna" and "warm, good prices" are two.
    modifies = comma.i > phrase.end or any(word.pos_ == "DET" for word in phrase) or bool(noun_side(later[-1]))
    return any(word.lower_ == "and" for word in later) or (modifies and len(later) > 1 and is_noun(later[-1]))


def _adds_predicate(conjunction: Token, judgement: Judgement) -> bool:
    """Tell whether an "and" in the tail starts a second predicate, which is out of the negation's reach."""
    if conjunction.head.i >= judgement.tail.start or conjunction.i > _defining_clause_start(judgement):
        return False
    return not judgement.is_noun_phrase or conjunction.nbor().pos_ not in ("NOUN", "PROPN", "ADJ")


def _defining_clause_start(judgement: Judgement) -> int:
    """Return where a clause starts that is negated with its noun ("a drama that dares"), or else the claim's end."""
    if not judgement.is_noun_phrase:
        return judgement.tail.end
    for word in judgement.tail:
        relative = word.lower_ in ("that", "which") or (word.lower_ == "who" and word.i == judgement.tail.start)
        if (relative and word.tag_ != "DT") or (judgement.is_ranked and word.tag_ == "PRP"):  # "the best I have seen"
            return word.i
        if _stops_negation(word):
            break
    return judgement.tail.end


def _retelling_start(judgement: Judgement) -> int:
    """Return where a clause starts that retells the story ("about a man who loses"), or else the claim's end."""
    tail = judgement.tail
    gives_topic = judgement.is_noun_phrase and len(tail) > 0 and tail[0].lower_ in _TOPICS
    if gives_topic and all(word.lower_ != "from" for word in tail):
        return next((word.i for word in tail if word.tag_ in ("WP", "WP$", "WDT")), tail.end)
    return tail.end


def _stops_negation(word: Token) -> bool:
    """Tell whether a negation reaches no further than this word: most prepositions, and "the", "its" and the like.

    A negation reaches into "with fine songs", but takes "about its fine songs" for granted.
    """
    is_preposition = word.tag_ == "IN" and word.lower_ not in ("of", "with", "that") and is_unhyphenated(word)
    return is_preposition or word.lower_ in _DEFINITE


def _tail_judges(judgement: Judgement, side: int) -> bool:
    """Tell whether the words after the phrase may keep the opinion: they take its side, or are too many to trust."""
    tail = judgement.tail
    if len(tail) > _MAX_TAIL:
        return True
    is_job = judgement.is_noun_phrase and judgement.phrase[-1].lower_ == "job"  # "a fine job of ..."
    if is_job or _defining_clause_start(judgement) < tail.end:
        return any(word.lower_ in ("this", "these", "its") and possible_side(word.nbor()) == side for word in tail[:-1])
    unreached = _unreached_tail(judgement)
    if len(unreached) > _MAX_UNREACHED[side] or (side == NEGATIVE and any(word.lower_ == "like" for word in unreached)):
        return True
    # "For its pace" gives the grounds, which a negation leaves standing.
    if any(word.lower_ in ("for", "with", "in", "by") and word_at(word, 1) in ("its", "their") for word in unreached):
        return True
    for word in unreached:
        # After "a fine film about", a noun that does not surely judge names the topic.
        is_topic = judgement.is_noun_phrase and word.pos_ == "NOUN"
        word_side = sure_side(word) if is_topic else possible_side(word)
        if word_side == side:
            return True
    return False


def _unreached_tail(judgement: Judgement) -> Span:
    """Return the part of the tail that a negation of the verb leaves standing."""
    tail = judgement.tail
    if not len(tail) or (judgement.is_noun_phrase and _stops_negation(tail[0])):
        return tail
    describes = tail[0].lower_ == "with" and word_at(tail[0], 1) not in _DEFINITE
    if judgement.is_noun_phrase or describes or lemma(judgement.carriers[0]) in _TAKE_OBJECT:
        start = next((word.i for word in tail[1:] if _stops_negation(word)), tail.end)
        return tail.doc[start : tail.end]
    return tail


def _is_quantified(judgement: Judgement) -> bool:
    """Tell whether the claim has a quantifier that would not be denied along with the opinion."""
    if any(word.lower_ == "always" for word in judgement.tail):  # "as always"
        return True
    words = (word for word in (*judgement.claim.subject, *judgement.claim.rest) if word.lower_ in QUANTIFIERS)
    return not all(is_name(word) or not is_unhyphenated(word) or _is_denied(word, judgement) for word in words)


def _is_denied(quantifier: Token, judgement: Judgement) -> bool:
    """Tell whether a quantifier is denied along with the opinion, as in "a lot of fun" and "fun for all ages"."""
    verb, word = judgement.claim.verb, quantifier.lower_
    if quantifier.i < verb.i:
        return False
    if word == "both":
        return quantifier.i == verb.i + 1 and lemma(verb) == "be"
    is_amount = word in ("another", "lot", "lots", "plenty")
    if is_amount or quantifier in judgement.carriers or quantifier.i > _defining_clause_start(judgement):
        return True
    if quantifier.i < judgement.tail.start or not len(judgement.phrase) or word in ("times", "points", "else", "least"):
        return False
    return word in ("all", "any", "every") or (judgement.is_noun_phrase and quantifier.pos_ != "ADV")


def _is_mixed(judgement: Judgement, side: int) -> bool:
    """Tell whether the judgement also has a word on the other side."""
    words = [word for word in judgement.phrase if word.pos_ != "ADV"]
    if judgement.is_noun_phrase:
        return -side in map(sure_side, words)
    # A thing that is "not bitter or truthful" is cleared of one fault.
    is_opposed = any(likely_side(word) == -side and adjective_side(word) != side for word in words)
    return is_opposed or (len(judgement.phrase) > 0 and -side in map(sure_side, judgement.tail))


def _is_presupposed(judgement: Judgement) -> bool:
    """Tell whether the opinion is in a definite phrase, which a negation takes for granted.

    Denying "the draw is its fine cast" or "it is the fine cast that saves it" leaves the cast fine.
    """
    definite = [word for word in judgement.phrase if word.lower_ in _DEFINITE and word.i < judgement.carriers[-1].i]
    if not definite or judgement.is_ranked or word_at(definite[0], 1) in ("kind", "sort", "type"):
        return False
    subject = judgement.claim.subject.root
    is_cleft = subject.lower_ == "it" and any(word.lower_ in ("that", "who", "which") for word in judgement.tail)
    is_work = subject.lower_ in ("it", "this", "film", "movie") or subject.pos_ == "PROPN"
    plain = [word.lower_ for word in definite] == ["the"] and lemma(judgement.claim.verb) in ("be", "have")
    return is_cleft or not (is_work and plain)
