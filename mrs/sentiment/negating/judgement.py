"""Where in a claim the opinion lies."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ...tokens import word_at
from ...wordlists import read_words, word_set
from ..labels import NEGATIVE, POSITIVE
from ..polarity import adverb_side, compound_range, is_name, is_unhyphenated, lemma, phrase_length, sure_side
from ..vocabulary import ATTITUDE_VERBS, EFFECT_VERBS, read_kinds, read_sides
from .claims import COMPARISON, Claim
from .word_roles import adjective_side, is_hedge, is_noun, noun_side

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_NO_OPINION = Skip("the main clause states no opinion that agrees with the label")

_COMPLEMENT_IDIOMS = read_sides(__file__, "idioms", "complement")
_VERB_IDIOMS = read_sides(__file__, "idioms", "verb")
_SUPERLATIVES = read_sides(__file__, "superlatives")
_MANNER_NOUNS = frozenset(read_words(__file__, "manner_nouns"))
_VERBS = read_kinds(__file__, "verbs")
_LINKING_VERBS = _VERBS["linking"]
_LIGHT_VERBS = _VERBS["light"]
_PHRASAL_VERBS = _VERBS["phrasal"]
_PERFORMING_VERBS = _VERBS["performing"]
_JUDGING_ADVERBS = read_kinds(__file__, "adverbs")["judging"]
_IDLE_ADVERBS = read_kinds(__file__, "adverbs")["idle"]
_PHRASE_ENDS = read_kinds(__file__, "boundaries")["phrase"]
_COMPARISONS = word_set("better enough least less more most too worse")
_RECOMMENDATIONS = ("to be proud of", "to cherish", "to remember", "to savor", "to treasure", "to watch")
_NO_MANNER = word_set("begin come end leave start")  # "ends badly" retells the plot


@dataclass(frozen=True)
class Judgement:
    """A claim that states an opinion, divided into the phrase that holds the opinion and the words around it."""

    claim: Claim
    phrase: Span
    """What the verb says of its subject, up to the first preposition or clause. Empty if the verb itself judges."""
    carriers: tuple[Token, ...]
    """The words that carry the opinion."""
    tail: Span
    """What follows the phrase."""

    @property
    def middle(self) -> Span:
        """The words between the verb and the phrase: "the plot" in "handles the plot well"."""
        return self.phrase.doc[self.claim.rest.start : self.phrase.start]

    @property
    def last_word(self) -> Token:
        """The last word of the claim."""
        return self.phrase.doc[self.claim.rest.end - 1]

    @property
    def is_noun_phrase(self) -> bool:
        """Whether the phrase has an article or ends in a noun, as "a fine film" does. "A bit dull" does not count."""
        has_article = any(word.lower_ in ("a", "an", "the") and not is_hedge(word) for word in self.phrase)
        return has_article or (len(self.phrase) > 0 and is_noun(self.phrase[-1]))

    @property
    def is_plain_adjective(self) -> bool:
        """Whether the claim is a form of "be" with adjectives that carry the opinion, and no noun: "is dull"."""
        return lemma(self.claim.finite) == "be" and not self.is_noun_phrase and all(map(adjective_side, self.carriers))

    @property
    def is_ranked(self) -> bool:
        """Whether the phrase names a place among others: "the best", "the most moving", "one of the great"."""
        return self.carriers[0].lower_ in ("most", *_SUPERLATIVES) or self.phrase.text.lower().startswith("one of the ")


def find_judgement(claim: Claim, side: int) -> Judgement | Skip:
    """Return where a claim states an opinion on `side`, or a `Skip` if it states none or makes a comparison.

    The opinion may be in the verb ("disappoints"), in its complement or object ("is dull", "gives a fine performance"),
    or in a closing manner ("explains it beautifully").
    """
    verb, rest = claim.verb, claim.rest
    doc = verb.doc
    if length := _judging_verb_length(claim, side):
        end = verb.i + length
        return Judgement(claim, doc[end:end], (verb,), doc[end : rest.end])
    phrasal_length = phrase_length(verb, lemma(verb), dict.fromkeys(_PHRASAL_VERBS, side), side) if len(rest) > 1 else 0
    links = lemma(verb) in _LINKING_VERBS
    if not (phrasal_length or links or lemma(verb) in _LIGHT_VERBS | _PERFORMING_VERBS):
        return _judge_manner(claim, side)
    words = doc[verb.i + max(phrasal_length, 1) : rest.end]
    can_rank = phrasal_length > 0 or lemma(verb) in ("be", "deliver", "give", "offer")
    ranking = _superlative(words, side) if can_rank else None
    phrase, carriers = ranking or _idiom(words, side) or _opening_phrase(words, side)
    carriers = carriers or _carriers_after(phrase, words, side)
    if any(_compares(word) for word in doc[rest.start : min(phrase.end + 2, rest.end)] if word not in carriers):
        return COMPARISON
    judgement = Judgement(claim, phrase, carriers, doc[phrase.end : rest.end])
    return judgement if carriers and (phrasal_length or _suits_verb(judgement)) else _judge_manner(claim, side)


def _compares(token: Token) -> bool:
    """Tell whether a token makes a comparison, as "better", "too" and the first "as" of "as good as" do."""
    if token.lower_ == "as":
        return token.dep_ == "advmod"
    return (token.lower_ in _COMPARISONS or token.tag_ in ("JJR", "JJS", "RBR")) and not is_name(token)


def _judging_verb_length(claim: Claim, side: int) -> int:
    """Return how many words, from the verb on, judge without a complement: 1 in "disappoints", 2 in "falls flat"."""
    verb = claim.verb
    if ATTITUDE_VERBS.get(lemma(verb)) == side:
        return 1 if _is_writers_attitude(claim) else 0
    if length := phrase_length(verb, lemma(verb), _VERB_IDIOMS, side):
        return length
    return 1 if _verb_judges(claim, side) else 0


def _is_writers_attitude(claim: Claim) -> bool:
    """Tell whether a verb such as "love" gives a verdict on its object. "She loves him" retells the plot."""
    subject = claim.subject.root
    retells = subject.lower_ in ("he", "she", "they", "it") or subject.pos_ == "PROPN"
    return not retells and len(claim.rest) > 0 and not word_at(claim.verb, 1).endswith(("self", "selves"))


def _verb_judges(claim: Claim, side: int) -> bool:
    """Tell whether the verb alone judges its subject on this side: "disappoints", "works", "lacks charm"."""
    verb, rest = claim.verb, claim.rest
    word, after = lemma(verb), word_at(verb, 1)
    if word in ("move", "touch"):
        return side == POSITIVE and rest.text.lower() in ("me", "us", "me deeply", "us deeply")
    if word in ("work", "deliver"):
        return side == POSITIVE and (not len(rest) or (word, after) == ("work", "as"))
    if word == "lack":
        return side == NEGATIVE and any(child.dep_ == "dobj" and child.pos_ == "NOUN" for child in verb.rights)
    if word in ("botch", "squander", "waste") and not len(rest):
        return False  # "Chance wasted."
    fails_to = (word, after) == ("fail", "to")
    plain = all(child.dep_ not in ("xcomp", "prt") for child in verb.rights)
    return EFFECT_VERBS.get(word) == side and (plain or fails_to)


def _phrase_end(words: Span, start: int) -> int:
    """Return the index at which the phrase from `start` ends: the next preposition or clause, or the words' end."""
    for word in words.doc[start : words.end]:
        if word.lower_ in _PHRASE_ENDS and is_unhyphenated(word) and not is_hedge(word.nbor(-1)):
            is_in_phrase = word.lower_ in ("worth", "worthy") and word.nbor(-1).pos_ != "NOUN"
            return word.i + 1 if is_in_phrase else word.i
    return words.end


def _superlative(words: Span, side: int) -> tuple[Span, tuple[Token, ...]] | None:
    """Return the phrase and carriers of "the best", "one of the year's most moving" or the like, or None."""
    for word in words[:9]:
        lead = words.doc[words.start : word.i].text.lower()
        among = lead.endswith(("among the", "one of the", "one of his", "one of her"))
        most = word.lower_ == "most" and word.i + 1 < words.end and adjective_side(word.nbor()) == side
        ranks = most or _SUPERLATIVES.get(word.lower_) == side or (lead == "one of the" and sure_side(word) == side)
        if ranks and not is_name(word) and (among or lead == "the" or lead.endswith(("'s", "’s"))):
            carriers = (word, word.nbor()) if most else (word,)
            return words.doc[words.start : _phrase_end(words, word.i)], carriers
    return None


def _idiom(words: Span, side: int) -> tuple[Span, tuple[Token, ...]] | None:
    """Return the phrase and carrier of an idiom that opens the words, such as "a real work of art", or None."""
    for word in words[:4]:
        length = phrase_length(word, word.lower_, _COMPLEMENT_IDIOMS, side)
        if length and word.i + length <= words.end:
            return words.doc[words.start : word.i + length], (word,)
        if word.pos_ not in ("DET", "ADV", "ADJ"):
            break
    return None


def _opening_phrase(words: Span, side: int) -> tuple[Span, tuple[Token, ...]]:
    """Return the phrase that opens the words, and those of its words that take this side, which may be none."""
    doc, end = words.doc, _phrase_end(words, words.start)
    carriers = tuple(word for word in doc[words.start : end] if _side_in_phrase(word, end) == side)
    # "A work of great beauty" and "full of charm" judge after the preposition.
    link = end + 1 if end < words.end and doc[end].lower_ == "full" else end
    if not carriers and link < words.end and doc[link].lower_ in ("of", "with"):
        inner = doc[link + 1 : _phrase_end(words, link + 1)]
        definite = any(word.tag_ in ("PRP$", "POS") or word.lower_ in ("the", "this") for word in inner)
        sure = tuple(word for word in inner if word.pos_ != "ADV" and side in (sure_side(word), noun_side(word)))
        if sure and not definite:
            return doc[words.start : inner.end], sure
    return doc[words.start : end], carriers


def _carriers_after(phrase: Span, words: Span, side: int) -> tuple[Token, ...]:
    """Return the carriers that follow the phrase, as in "a story that sparkles" or "a film worth seeing"."""
    clause = words.doc[phrase.end : words.end]
    if not len(phrase) or not len(clause) or phrase[0].lower_ not in ("a", "an"):
        return ()
    if clause[0].lower_ != "that":
        recommends = clause[0].lower_ in ("worth", "worthy") or clause.text.lower() in _RECOMMENDATIONS
        return (clause[0],) if recommends and side == POSITIVE else ()
    sides = [sure_side(word) for word in clause]
    return () if -side in sides else tuple(word for word in clause if sure_side(word) == side)


def _judge_manner(claim: Claim, side: int) -> Judgement | Skip:
    """Return the judgement of a claim that ends in a verdict on how a thing is done, or else a `Skip`.

    Any verb can end so: "explains it beautifully", "is told with great skill".
    """
    rest = claim.rest
    if not len(rest) or lemma(claim.verb) in _NO_MANNER or claim.subject.text.lower() == "i":
        return _NO_OPINION
    doc, last = rest.doc, rest[-1]
    start = max((word.i for word in rest if word.lower_ in _PHRASE_ENDS), default=last.i)
    if last.lower_.endswith("ly") and last.lower_ not in _IDLE_ADVERBS and adverb_side(last.lower_) == side:
        start = last.i
    elif doc[start].lower_ != "with" or last.lower_ not in _MANNER_NOUNS or side != POSITIVE:
        return _NO_OPINION
    return Judgement(claim, doc[start : rest.end], (last,), doc[rest.end : rest.end])


def _side_in_phrase(token: Token, end: int) -> int:
    """Return the side that a word gives to its phrase, which ends before the index `end`, or 0."""
    if side := adjective_side(token):
        return side
    if token.lower_ in ("well", *_JUDGING_ADVERBS) or (token.pos_ == "ADV" and token.lower_.endswith("ly")):
        return adverb_side(token.lower_) if _adverb_judges(token, end) else 0
    # A noun that modifies another names a kind: "a disaster movie".
    modifies = token.i + 1 < end and token.nbor().pos_ == "NOUN" and compound_range(token)[1] == token.i + 1
    return 0 if modifies else noun_side(token)


def _adverb_judges(adverb: Token, end: int) -> bool:
    """Tell whether an adverb gives a verdict, and not a degree: "runs well", "badly shot", "refreshingly frank"."""
    if not is_unhyphenated(adverb) or adverb.lower_ in _IDLE_ADVERBS:
        return False
    if adverb.i + 1 == end:
        return True
    before_participle = adverb.nbor().tag_ == "VBN" or word_at(adverb, 1).endswith("ed")
    return not adjective_side(adverb.nbor()) and (before_participle or adverb.lower_ in _JUDGING_ADVERBS)


def _suits_verb(judgement: Judgement) -> bool:
    """Tell whether the phrase is of a kind that judges after its verb: "gets dull" does, and "gets a treat" not."""
    verb = lemma(judgement.claim.verb)
    if verb in ("get", "grow"):
        return not judgement.is_noun_phrase
    if verb in _LINKING_VERBS:
        # In "is wasting time" the word after "is" is the verb.
        first = judgement.phrase[0]
        return first.tag_ != "VBG" or bool(adjective_side(first))
    if all(word.pos_ == "ADV" for word in judgement.carriers) and not judgement.is_noun_phrase:
        return verb in _PERFORMING_VERBS
    if verb not in _LIGHT_VERBS or not judgement.is_noun_phrase or judgement.phrase[0].pos_ in ("PRON", "PROPN"):
        return False
    if verb == "have":  # "has a rich uncle" is a fact, so "have" needs a word that surely judges
        return any(sure_side(word) or noun_side(word) for word in judgement.carriers if word.lower_ != "problem")
    return True
