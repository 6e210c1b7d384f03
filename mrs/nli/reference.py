"""Whom in the premise the hypothesis is about. Negation denies the predicate and leaves the subject standing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Skip

from .caption import is_caption
from .kinds import broader, could_be, is_collective, is_colour, is_creature, same_word
from .wording import is_content, lemma, readings

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

    from .sentence import Clause

_OPENING = 8  # tokens before a noun in which its count and colour are looked for
_DEFINITE = ("the", "this", "that", "these", "those", "i", "you", "he", "she", "it", "we", "they")
_NO_REFERENT_NEEDED = ("i", "you", "we", "it", "they", "this", "that", "these", "those")
_SHARES = ("some", "half", "most", "many", "few", "several")
# Every scene has these, whether or not the premise names them.
_SETTING = ("weather", "sky", "sun", "day", "ground", "landscape", "scene", "area", "picture", "photo", "image")


def check_reference(premise: Doc, clause: Clause, label: str) -> Skip | None:
    """Return a `Skip` if it is unclear whom in the premise the hypothesis's subject means, and otherwise None.

    The subject must be definite. For an entailment it must have no rival in the premise, and for a contradiction it
    must not be where the clash lies.
    """
    # Of a subject that picks out nobody in particular, a sentence and its negation can both be true. That is fatal
    # where a contradiction is expected, and harmless where none is, so long as the premise has that very subject.
    if not (_is_definite(clause) or (label == "contradiction" and _repeats_sole_subject(premise, clause))):
        return Skip("an indefinite or generic subject")
    if label == "entailment":
        return Skip("the subject could be someone else in the premise") if _has_rivals(premise, clause) else None
    if _is_partly_meant(premise, clause):
        return Skip("the premise speaks of only some of the subject")
    return None if _is_grounded(premise, clause) else Skip("the contradiction may lie in the subject")


def _is_definite(clause: Clause) -> bool:
    """Tell whether the subject picks out someone: by "the" or the like, a pronoun, a possessive or a name."""
    subject = clause.subject
    first = subject.left_edge
    if any(token.lower_ in ("a", "an") and token.head in subject.conjuncts for token in clause.subject_phrase):
        return False
    owner = next((child for child in subject.lefts if child.dep_ == "poss"), subject)
    named = owner.tag_ == "NNP" and owner.is_title and first.lower_ not in ("a", "an") and _is_name(owner)
    return first.lower_ in _DEFINITE or first.tag_ == "PRP$" or named


def _is_name(token: Token) -> bool:
    """Tell whether a capitalised word is a name. A caption's first word has a capital too: "Man rides bike"."""
    from lemminflect import getAllLemmas

    return not getAllLemmas(token.lower_) or (token.i > 0 and token.nbor(-1).tag_ == "NNP")


def _repeats_sole_subject(premise: Doc, clause: Clause) -> bool:
    """Tell whether the subject is "a man" whom the premise describes so, and he is alone in both texts."""
    phrase, subject = clause.subject_phrase, clause.subject
    # "A man does not swim" could be a maxim, which "A man is not swimming" cannot.
    if phrase[0].lower_ not in ("a", "an") or phrase[-1] != subject or clause.finite.lower_ != "is":
        return False
    there, here = ([noun for noun in _nouns(doc) if _is_creature_noun(noun)] for doc in (premise, subject.doc))
    if here != [subject] or [noun.lower_ for noun in there] != [subject.lower_] or not is_caption(premise):
        return False
    return {token.lower_ for token in phrase[1:-1]} <= {token.lower_ for token in premise[: there[0].i]}


def _is_creature_noun(token: Token) -> bool:
    return token.pos_ != "PRON" and is_creature(lemma(token))


def _has_rivals(premise: Doc, clause: Clause) -> bool:
    """Tell whether a bare singular subject could be more than one person or thing in the premise.

    With two men in the premise, "The man sits" and "The man does not sit" can both be true.
    """
    subject = clause.subject
    if subject.pos_ != "NOUN" or _is_plural(subject) or _modifiers(clause):
        return False
    matches = [noun for noun in _matches(subject, premise) if noun.dep_ != "compound"]
    introduced = [noun for noun in matches[1:] if noun.left_edge.lower_ != "the"]
    another = any(token.lower_ == "another" and token.dep_ != "det" for token in premise)
    return bool(introduced) or any(map(_is_plural, matches)) or (another and bool(matches))


def _is_partly_meant(premise: Doc, clause: Clause) -> bool:
    """Tell whether the premise speaks of only some of a plural subject.

    If some of the guests left, "The guests stayed" and "The guests did not stay" can both be false.
    """
    nouns = _matches(clause.subject, premise) if _is_plural(clause.subject) else []
    shares = (word for noun in nouns for word in (noun.left_edge, noun.head.head if noun.head.lower_ == "of" else noun))
    # In a caption, "some boys" and "many people" are all who are there.
    return not is_caption(premise) and any(word.lower_ in _SHARES for word in shares)


def _is_grounded(premise: Doc, clause: Clause) -> bool:
    """Tell whether the premise allows everything that the subject takes for granted."""
    premise_words = readings(premise)
    if any(premise_words.isdisjoint({lemma(token), same_word(token.lower_)}) for token in _modifiers(clause)):
        return False
    if not _keeps_its_attributes(clause.subject, premise):
        return False
    new_words = [
        token
        for token in clause.predicate
        if is_content(token) and premise_words.isdisjoint({lemma(token), token.lower_})
    ]
    heads = _heads(clause)
    if all(_is_mentioned(head, premise) for head in heads):
        # If the predicate adds nothing, the clash can only be over which person the modifiers describe.
        return bool(new_words) or not _modifiers(clause)
    # A subject that the premise only leaves room for will do when the predicate has a clash of its own to offer.
    return bool(new_words) and all(_is_mentioned(head, premise) or _is_possible(head, premise) for head in heads)


def _keeps_its_attributes(subject: Token, premise: Doc) -> bool:
    """Tell whether the premise gives the subject's noun the same colour and count.

    A black dog with a white ball does not make "the white dog" true, nor two men and three cars "the three men".
    """
    wanted = {same_word(child.lower_) for child in subject.lefts if child.like_num or is_colour(child.lower_)}
    openings = (premise[max(noun.left_edge.i, noun.i - _OPENING) : noun.i] for noun in _matches(subject, premise))
    return not wanted or any(wanted <= {same_word(token.lower_) for token in opening} for opening in openings)


def _is_mentioned(head: Token, premise: Doc) -> bool:
    """Tell whether the premise has this word or a narrower noun of the same number, or it needs no referent."""
    if head.lower_ in _NO_REFERENT_NEEDED or any(token.lower_ == head.lower_ for token in premise):
        return True
    matches = _matches(head, premise)
    if _is_plural(head):
        return len(matches) > 1 or any(map(_is_plural, matches))
    return any(not _is_plural(noun) for noun in matches)


def _is_possible(head: Token, premise: Doc) -> bool:
    """Tell whether a noun is part of any scene, or may describe someone in the premise."""
    nouns = [(lemma(noun), _is_plural(noun)) for noun in _nouns(premise)]
    return head.lower_ in _SETTING or could_be(lemma(head), _is_plural(head), nouns)


def _heads(clause: Clause) -> list[Token]:
    """Return the nouns that the subject is about: both in "the man and woman", and "boys" in "the group of boys"."""
    subject = clause.subject
    members = [noun for child in subject.rights if child.lower_ == "of" for noun in child.rights]
    return members if members and is_collective(lemma(subject)) else [subject, *subject.conjuncts]


def _modifiers(clause: Clause) -> list[Token]:
    """Return the content words of the subject's phrase, other than its nouns."""
    heads = [clause.subject, *_heads(clause)]
    return [token for token in clause.subject_phrase if is_content(token) and token not in heads]


def _matches(head: Token, premise: Doc) -> list[Token]:
    """Return the premise's nouns that are this noun, or a kind of it."""
    return [noun for noun in _nouns(premise) if lemma(head) in broader(lemma(noun))]


def _nouns(doc: Doc) -> list[Token]:
    """Return a text's nouns and pronouns, and its first word, which the tagger often gets wrong."""
    return [token for token in doc if token.pos_ in ("NOUN", "PROPN", "PRON") or token.i == 0]


def _is_plural(token: Token) -> bool:
    return token.tag_ in ("NNS", "NNPS") or is_collective(lemma(token))
