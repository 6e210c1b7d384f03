"""Finding the clause that carries a sentence's opinion, and the words in it that do."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from alteron.corpus import Skip

from ..wordlists import word_set
from .labels import NEGATIVE, POSITIVE
from .lexicon import ATTITUDE_VERBS, EFFECT_VERBS, PREDICATIVE, VERB_PHRASES
from .opinion import adverb_side, compound, is_name, lemma, spelling, verdict, word_at
from .scope import NEGATORS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_MAX_TOKENS = 40

_LINKING_VERBS = word_set("be become feel look prove seem smell sound taste")
# With these, the object carries the opinion: "gives a fine performance".
_LIGHT_VERBS = word_set("""
    achieve boast bring build comprise construct convey craft create deliver deserve direct display do draw earn
    establish exude fashion feature find generate get give have leave make manage offer pack paint present produce
    provide put serve show spin take tell weave write
""")
_MODIFIERS = ("amod", "advmod", "compound", "nmod")
_COMPARISONS = word_set("than more less most least too enough")
_FUTURE = word_set("will 'll ’ll")

_FRAGMENT = Skip("a fragment or an imperative")
_SUPPOSED = Skip("the opinion is only supposed")


@dataclass(frozen=True)
class Clause:
    subject: Token
    verb: Token
    finite: Token
    """The verb itself, or its first auxiliary."""
    predicates: tuple[Token, ...]
    """The heads of what the verb says about its subject: two in "is quick and tidy"."""
    carriers: tuple[Token, ...]
    """The words that carry the opinion."""

    @property
    def end(self) -> int:
        """The index after the last predicate or carrier."""
        return max(compound(word)[1] for word in (*self.predicates, *self.carriers))


def opinion_clause(doc: Doc, side: int) -> Clause | Skip:
    if len(doc) > _MAX_TOKENS:
        return Skip("too long for one clause to flip")
    if skip := _check_words(doc):
        return skip
    roots = [token for token in doc if token.dep_ == "ROOT" and any(word.is_alpha for word in token.subtree)]
    if len(roots) != 1:
        return Skip("more than one sentence") if roots else _FRAGMENT
    verb = roots[0]
    finite = next((child for child in verb.lefts if child.dep_ in ("aux", "auxpass")), verb)
    subject = next((child for child in verb.lefts if child.dep_ in ("nsubj", "nsubjpass")), None)
    if subject is None or subject.i > finite.i or finite.tag_ not in ("VBZ", "VBP", "VBD", "MD"):
        return _FRAGMENT
    if finite == verb and verb.tag_ == "VBD" and subject.left_edge.lower_ in ("a", "an") and lemma(verb) != "be":
        return _FRAGMENT  # "A chance wasted."
    if finite.tag_ == "MD" and (finite == verb or (finite.lower_ not in _FUTURE and lemma(verb) != "recommend")):
        return _SUPPOSED
    if _is_opinion_verb(verb, subject, side):
        return Clause(subject, verb, finite, (), (verb,))
    predicates = tuple(_predicates(verb, finite))
    carriers = tuple(word for head in predicates for word in phrase(head) if _side(word) == side)
    # "Has a rich uncle" is a fact, so "have" needs a word that surely judges.
    if not carriers or (lemma(verb) in ("have", "get") and not any(map(verdict, carriers))):
        return Skip("the main clause states no opinion that agrees with the label")
    return Clause(subject, verb, finite, predicates, carriers)


def phrase(head: Token) -> Iterator[Token]:
    """A word with the modifiers that are negated along with it: "a smart, funny film"."""
    yield head
    for child in head.children:
        if child.dep_ in _MODIFIERS or (child.dep_ == "conj" and head.dep_ in (*_MODIFIERS, "conj") and _leads(head)):
            yield from phrase(child)


def _leads(word: Token) -> bool:
    """Whether the word, or the list that it is in, comes before the word that it modifies."""
    while word.dep_ == "conj":
        word = word.head
    return word.dep_ in _MODIFIERS and word.i < word.head.i


def _check_words(doc: Doc) -> Skip | None:
    words = [token for token in doc if not is_name(token)]
    if any("?" in token.text for token in words):
        return Skip("a question")
    if any(token.lower_ in NEGATORS for token in words):
        return Skip("already negated")
    if any(token.lower_ in ("maybe", "perhaps") for token in words):
        return _SUPPOSED
    return Skip("a comparison") if any(map(_compares, words)) else None


def _compares(token: Token) -> bool:
    if token.lower_ == "as":
        return word_at(token, 2) == "as" or token.dep_ == "advmod"
    return token.lower_ in _COMPARISONS or token.tag_ in ("JJR", "JJS", "RBR", "RBS")


def _is_opinion_verb(verb: Token, subject: Token, side: int) -> bool:
    if ATTITUDE_VERBS.get(lemma(verb)) == side:
        # "She loves him" retells the plot.
        retells = subject.lower_ in ("he", "she", "they", "it") or subject.pos_ == "PROPN"
        return (verb.tag_ == "VBN" or not retells) and not word_at(verb, 1).endswith(("self", "selves"))
    if lemma(verb) in ("move", "touch"):
        return side == POSITIVE and word_at(verb, 1) in ("me", "us") and word_at(verb, 2) in ("", ".", "!", "deeply")
    if lemma(verb) in ("work", "deliver"):
        return side == POSITIVE and all(child.is_punct for child in verb.rights)
    if lemma(verb) == "lack":
        return side == NEGATIVE and any(child.dep_ == "dobj" and child.pos_ == "NOUN" for child in verb.rights)
    if VERB_PHRASES.get(f"{lemma(verb)}_{word_at(verb, 1)}") == side:
        return True
    return EFFECT_VERBS.get(lemma(verb)) == side and all(child.dep_ not in ("xcomp", "prt") for child in verb.rights)


def _predicates(verb: Token, finite: Token) -> Iterator[Token]:
    # The parser takes "is confusing" and "feels forced" for verbs with an auxiliary.
    if finite != verb and lemma(finite) in _LINKING_VERBS:
        if verb.tag_ != "VBG" or _side(verb):
            yield from (verb, *verb.conjuncts)
        return
    for child in verb.rights:
        if child.lower_ == "like" and (lemma(verb) in _LINKING_VERBS or lemma(verb) in ("play", "read", "come")):
            yield from (noun for noun in child.rights if noun.dep_ == "pobj")
        elif _is_complement(child, verb) or (child.dep_ == "advmod" and adverb_side(child.lower_)):
            yield from (child, *child.conjuncts)


def _is_complement(child: Token, verb: Token) -> bool:
    if lemma(verb) in _LINKING_VERBS:
        return child.dep_ in ("acomp", "attr", "oprd", "dobj") or (child.pos_ == "ADJ" and child.i == verb.i + 1)
    return lemma(verb) in _LIGHT_VERBS and child.dep_ == "dobj"


def _side(token: Token) -> int:
    if token.pos_ == "ADV" and token.head.pos_ != "VERB" and not token.head.lower_.endswith("ed"):
        return 0  # "awfully nice" gives a degree, where "awfully acted" judges
    # With one clause and an agreeing label, a word that could merely describe is known to judge.
    return verdict(token) or (0 if is_name(token) else PREDICATIVE.get(spelling(token), 0))
