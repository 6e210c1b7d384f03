"""Where in a claim the opinion lies."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ...tokens import word_at
from ...wordlists import read_words, word_set
from ..labels import NEGATIVE, POSITIVE
from ..opinion import adverb_side, compound, is_alone, is_name, lemma, phrase_length, verdict
from ..vocabulary import ATTITUDE_VERBS, EFFECT_VERBS, read_kinds, read_sides
from .claims import COMPARISON, Claim
from .word_tests import is_hedge, is_noun, quality, thing

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

NO_OPINION = Skip("the main clause states no opinion that agrees with the label")

_COMPLEMENT_IDIOMS = read_sides(__file__, "idioms", "complement")
_VERB_IDIOMS = read_sides(__file__, "idioms", "verb")
_SUPERLATIVES = read_sides(__file__, "superlatives")
_MANNER_NOUNS = frozenset(read_words(__file__, "manner_nouns"))
_LINKING_VERBS = read_kinds(__file__, "verbs")["linking"]
_LIGHT_VERBS = read_kinds(__file__, "verbs")["light"]
_PHRASAL_VERBS = read_kinds(__file__, "verbs")["phrasal"]
_PERFORMING_VERBS = read_kinds(__file__, "verbs")["performing"]
_JUDGING_ADVERBS = read_kinds(__file__, "adverbs")["judging"]
_PHRASE_ENDS = read_kinds(__file__, "boundaries")["phrase"]
_IDLE_ADVERBS = read_kinds(__file__, "adverbs")["idle"]
_COMPARISONS = word_set("better enough least less more most too worse")
_RECOMMENDATIONS = ("to be proud of", "to cherish", "to remember", "to savor", "to treasure", "to watch")
_NO_MANNER = word_set("begin come end leave start")  # "ends badly" retells the plot


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    phrase: Span
    """What the verb says of its subject, up to the first preposition or clause. Empty if the verb itself judges."""
    carriers: tuple[Token, ...]
    """The words that carry the opinion."""
    tail: Span
    """What follows the phrase."""

    @property
    def middle(self) -> Span:
        """What lies between the verb and the phrase: "the plot" in "handles the plot well"."""
        return self.phrase.doc[self.claim.rest.start : self.phrase.start]

    @property
    def last(self) -> Token:
        return self.phrase.doc[self.claim.rest.end - 1]

    @property
    def is_noun(self) -> bool:
        has_article = any(word.lower_ in ("a", "an", "the") and not is_hedge(word) for word in self.phrase)
        return has_article or (len(self.phrase) > 0 and is_noun(self.phrase[-1]))

    @property
    def is_plain_adjective(self) -> bool:
        return lemma(self.claim.finite) == "be" and not self.is_noun and all(map(quality, self.carriers))

    @property
    def is_ranked(self) -> bool:
        """Whether it names a place among others: "the best", "one of the great"."""
        return self.carriers[0].lower_ in ("most", *_SUPERLATIVES) or self.phrase.text.lower().startswith("one of the ")


def judge(claim: Claim, side: int) -> Judgement | Skip:
    verb, rest = claim.verb, claim.rest
    doc = verb.doc
    if length := _deed(claim, side):
        end = verb.i + length
        return Judgement(claim, doc[end:end], (verb,), doc[end : rest.end])
    particle = phrase_length(verb, lemma(verb), dict.fromkeys(_PHRASAL_VERBS, side), side) if len(rest) > 1 else 0
    links = lemma(verb) in _LINKING_VERBS
    if not (particle or links or lemma(verb) in _LIGHT_VERBS | _PERFORMING_VERBS):
        return _manner(claim, side)
    words = doc[verb.i + (particle or 1) : rest.end]
    ranked = _superlative(words, side) if lemma(verb) in ("be", "deliver", "give", "offer") or particle else None
    phrase, carriers = ranked or _idiom(words, side) or _plain(words, side)
    carriers = carriers or _defined(phrase, words, side)
    if any(_compares(word) for word in doc[rest.start : min(phrase.end + 2, rest.end)] if word not in carriers):
        return COMPARISON
    found = Judgement(claim, phrase, carriers, doc[phrase.end : rest.end])
    return found if carriers and (particle or _suits_verb(found)) else _manner(claim, side)


def _compares(token: Token) -> bool:
    if token.lower_ == "as":
        return token.dep_ == "advmod"
    return (token.lower_ in _COMPARISONS or token.tag_ in ("JJR", "JJS", "RBR")) and not is_name(token)


def _deed(claim: Claim, side: int) -> int:
    """How many words, from the verb on, judge without a complement: one in "disappoints", two in "falls flat"."""
    verb, rest, subject = claim.verb, claim.rest, claim.subject.root
    word, after = lemma(verb), word_at(verb, 1)
    if ATTITUDE_VERBS.get(word) == side:
        # "She loves him" retells the plot.
        retells = subject.lower_ in ("he", "she", "they", "it") or subject.pos_ == "PROPN"
        return int(not retells and len(rest) > 0 and not after.endswith(("self", "selves")))
    if length := phrase_length(verb, word, _VERB_IDIOMS, side):
        return length
    if word in ("move", "touch"):
        return int(side == POSITIVE and rest.text.lower() in ("me", "us", "me deeply", "us deeply"))
    if word in ("work", "deliver"):
        return int(side == POSITIVE and (not len(rest) or (word, after) == ("work", "as")))
    if word == "lack":
        return int(side == NEGATIVE and any(child.dep_ == "dobj" and child.pos_ == "NOUN" for child in verb.rights))
    if word in ("botch", "squander", "waste") and not len(rest):
        return 0  # "Chance wasted."
    fails_to = (word, after) == ("fail", "to")
    plain = all(child.dep_ not in ("xcomp", "prt") for child in verb.rights)
    return int(EFFECT_VERBS.get(word) == side and (plain or fails_to))


def _phrase_end(words: Span, start: int) -> int:
    for word in words.doc[start : words.end]:
        if word.lower_ in _PHRASE_ENDS and is_alone(word) and not is_hedge(word.nbor(-1)):
            return word.i + (word.lower_ in ("worth", "worthy") and word.nbor(-1).pos_ != "NOUN")
    return words.end


def _superlative(words: Span, side: int) -> tuple[Span, tuple[Token, ...]] | None:
    """Finds "the best", "one of the year's most moving" and "one of the great"."""
    for word in words[:9]:
        lead = words.doc[words.start : word.i].text.lower()
        among = lead.endswith(("among the", "one of the", "one of his", "one of her"))
        most = word.lower_ == "most" and word.i + 1 < words.end and quality(word.nbor()) == side
        ranks = most or _SUPERLATIVES.get(word.lower_) == side or (lead == "one of the" and verdict(word) == side)
        if ranks and not is_name(word) and (among or lead == "the" or lead.endswith(("'s", "’s"))):
            return words.doc[words.start : _phrase_end(words, word.i)], (word, word.nbor()) if most else (word,)
    return None


def _idiom(words: Span, side: int) -> tuple[Span, tuple[Token, ...]] | None:
    for word in words[:4]:
        if (length := phrase_length(word, word.lower_, _COMPLEMENT_IDIOMS, side)) and word.i + length <= words.end:
            return words.doc[words.start : word.i + length], (word,)
        if word.pos_ not in ("DET", "ADV", "ADJ"):
            break
    return None


def _plain(words: Span, side: int) -> tuple[Span, tuple[Token, ...]]:
    doc, end = words.doc, _phrase_end(words, words.start)
    carriers = tuple(word for word in doc[words.start : end] if _side(word, end) == side)
    # "A work of great beauty" and "full of charm" judge after the preposition.
    link = end + (doc[end].lower_ == "full") if end < words.end else end
    if not carriers and link < words.end and doc[link].lower_ in ("of", "with"):
        inner = doc[link + 1 : _phrase_end(words, link + 1)]
        definite = any(word.tag_ in ("PRP$", "POS") or word.lower_ in ("the", "this") for word in inner)
        if not definite and (sure := _surely(inner, side)):
            return doc[words.start : inner.end], sure
    return doc[words.start : end], carriers


def _surely(words: Span, side: int) -> tuple[Token, ...]:
    return tuple(word for word in words if word.pos_ != "ADV" and side in (verdict(word), thing(word)))


def _defined(phrase: Span, words: Span, side: int) -> tuple[Token, ...]:
    """The opinion in "a story that sparkles" or "a film worth seeing"."""
    clause = words.doc[phrase.end : words.end]
    if not len(phrase) or not len(clause) or phrase[0].lower_ not in ("a", "an"):
        return ()
    if clause[0].lower_ != "that":
        recommends = clause[0].lower_ in ("worth", "worthy") or clause.text.lower() in _RECOMMENDATIONS
        return (clause[0],) if recommends and side == POSITIVE else ()
    sides = [verdict(word) for word in clause]
    return () if -side in sides else tuple(word for word in clause if verdict(word) == side)


def _manner(claim: Claim, side: int) -> Judgement | Skip:
    """Any verb can end in a verdict on how it is done: "explains it beautifully", "is told with great skill"."""
    rest = claim.rest
    if not len(rest) or lemma(claim.verb) in _NO_MANNER or claim.subject.text.lower() == "i":
        return NO_OPINION
    doc, last = rest.doc, rest[-1]
    start = max((word.i for word in rest if word.lower_ in _PHRASE_ENDS), default=last.i)
    if last.lower_.endswith("ly") and last.lower_ not in _IDLE_ADVERBS and adverb_side(last.lower_) == side:
        start = last.i
    elif doc[start].lower_ != "with" or last.lower_ not in _MANNER_NOUNS or side != POSITIVE:
        return NO_OPINION
    return Judgement(claim, doc[start : rest.end], (last,), doc[rest.end : rest.end])


def _side(token: Token, end: int) -> int:
    if token.lower_ in ("well", *_JUDGING_ADVERBS) or (token.pos_ == "ADV" and token.lower_.endswith("ly")):
        if not is_alone(token):
            return quality(token)
        is_last = token.i + 1 == end
        made = not is_last and (token.nbor().tag_ == "VBN" or word_at(token, 1).endswith("ed"))
        judges = is_last or (not quality(token.nbor()) and (made or token.lower_ in _JUDGING_ADVERBS))
        return quality(token) or (adverb_side(token.lower_) if judges and token.lower_ not in _IDLE_ADVERBS else 0)
    # A noun that modifies another names a kind: "a disaster movie".
    modifies = token.i + 1 < end and token.nbor().pos_ == "NOUN" and compound(token)[1] == token.i + 1
    return quality(token) or (0 if modifies else thing(token))


def _suits_verb(found: Judgement) -> bool:
    verb = lemma(found.claim.verb)
    if verb in ("get", "grow"):
        return not found.is_noun
    if verb in _LINKING_VERBS:
        # In "is wasting time" the word after "is" is the verb.
        first = found.phrase[0]
        return first.tag_ != "VBG" or bool(quality(first))
    if all(word.pos_ == "ADV" for word in found.carriers) and not found.is_noun:
        return verb in _PERFORMING_VERBS
    # "Has a rich uncle" is a fact, so "have" needs a word that surely judges.
    sure = verb != "have" or any(verdict(word) or thing(word) for word in found.carriers if word.lower_ != "problem")
    return verb in _LIGHT_VERBS and found.is_noun and sure and found.phrase[0].pos_ not in ("PRON", "PROPN")
