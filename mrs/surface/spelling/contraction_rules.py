"""When two neighbouring tokens can be contracted or written out, and what they become."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from alteron.relations.spans import match_case

from ...tokens import neighbour
from ...wordlists import read_words, word_set
from .clitics import BE, after_adverbs, attach, may_mean_its, plain

if TYPE_CHECKING:
    from spacy.tokens import Token

Rule = Callable[[str, "Token", "Token"], str | None]

_HAVE = word_set("has have had")
_TAKE_INFINITIVE = word_set("do does did would could should can will ca wo")
_PEOPLE = word_set("i you he she we they")
_PRONOUNS = _PEOPLE | word_set("it there")
_SINGULAR = word_set("he she it that there")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
# Each verb's short form, and the pronouns that take it.
_CLITICS = {
    "am": ("'m", word_set("i")),
    "are": ("'re", word_set("you we they")),
    "is": ("'s", _SINGULAR),
    "has": ("'s", _SINGULAR),
    "have": ("'ve", word_set("i you we they")),
    "will": ("'ll", _PEOPLE | {"it"}),
    "would": ("'d", _PEOPLE),
    "had": ("'d", _PEOPLE),
}
_UNAMBIGUOUS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_OWN_PARTICIPLE = frozenset(read_words(__file__, "own_participles"))
_LEAVE_A_GAP = word_set("as than like what whatever who whoever where wherever how however which way")


def _tag(token: Token | None) -> str:
    return "" if token is None else token.tag_


def _verb(auxiliary: Token) -> Token:
    """Return the verb that an auxiliary belongs to, or the token itself if it is a main verb."""
    return auxiliary.head if auxiliary.dep_ in ("aux", "auxpass") else auxiliary


def _leads_to_its_verb(auxiliary: Token, last: Token) -> bool:
    """Tell whether the verb form that an auxiliary takes comes after `last`: a participle for "have", else a base."""
    wanted = "VBN" if plain(auxiliary) in _HAVE else "VB"
    return _tag(after_adverbs(last)) == wanted


def _follows_its_subject(auxiliary: Token) -> bool:
    before = neighbour(auxiliary, -1)
    if before is None or before.is_punct or before.tag_ in ("WRB", "CC"):
        return False
    return any(child.dep_ in _SUBJECTS and child.i < auxiliary.i for child in _verb(auxiliary).lefts)


def _has_complement(be: Token) -> bool:
    """Tell whether a form of "be" is followed by its complement.

    A verb whose complement has moved or gone is stressed, and cannot shrink: "how good it is in parts".
    """
    following = after_adverbs(be)
    if following is None or following.is_punct or following.tag_ in ("CC", "TO"):
        return False
    if any(plain(word) in _LEAVE_A_GAP for word in be.doc[max(be.i - 6, 0) : be.i]):
        return False
    if _verb(be) != be:
        return following == be.head
    complement = next(be.rights, None)
    return any(child.dep_ in ("attr", "acomp") for child in be.rights) or (
        complement is not None and complement.dep_ == "prep" and complement.n_rights > 0
    )


def _contract_not(text: str, auxiliary: Token, negation: Token) -> str | None:
    """Return an auxiliary joined to "n't", or None where that is unsafe."""
    word = plain(auxiliary)
    # This "not" belongs to what follows it: "the aim is not to win", "is not only long but dull".
    if plain(neighbour(negation, 1)) in ("only", "to", "just", "merely", "simply", "because", "that", "so"):
        return None
    if word in BE or (word in _HAVE | _TAKE_INFINITIVE and _leads_to_its_verb(auxiliary, negation)):
        return attach(text, match_case({"can": "ca", "will": "wo"}.get(word, word), auxiliary.text), "n't")
    return None


def contract(text: str, first: Token, second: Token) -> str | None:
    """Return two neighbouring tokens as one contraction, such as "isn't" or "we're", or None where that is unsafe."""
    word = plain(second)
    if word == "not":
        return _contract_not(text, first, second)
    clitic, pronouns = _CLITICS.get(word, ("", ()))
    if plain(first) not in pronouns:
        return None
    # The pronoun must be the whole subject, as it is not in "some of you are" and "you and I have".
    if first.dep_ not in _SUBJECTS or first.head != _verb(second) or plain(neighbour(first, -1)) in ("of", "or"):
        return None
    if plain(neighbour(second, 1)) in ("not", "n't") and word != "am":
        return None
    if word in ("am", "are", "is"):
        safe = _has_complement(second)
    elif word == "has":
        safe = plain(after_adverbs(second)) in ("been", "got")  # "he's beaten" would read as "he is beaten"
    else:
        safe = _leads_to_its_verb(second, second) and plain(after_adverbs(second)) not in _OWN_PARTICIPLE
    return attach(text, first.text, clitic) if safe else None


def _expand_not(auxiliary: Token, negation: Token) -> str | None:
    """Return an auxiliary and its "n't" written out, or None where that is unsafe."""
    word = plain(auxiliary)
    # A question would need its words reordered: "isn't it" is "is it not".
    if word not in BE | _HAVE | _TAKE_INFINITIVE or plain(neighbour(negation, 1)) in _PRONOUNS:
        return None
    if word in BE or _tag(neighbour(negation, 1)) in ("", ".", ","):
        safe = _follows_its_subject(auxiliary)
    else:
        safe = _leads_to_its_verb(auxiliary, negation)
    written = {"ca": "cannot", "wo": "will not"}.get(word, f"{word} not")
    return match_case(written, auxiliary.text) if safe else None


def _is_or_has(host: Token, clitic: Token) -> str | None:
    """Return "is" or "has" for what an "'s" stands for, or None if that is unclear."""
    following = after_adverbs(clitic)
    if following is None or plain(host) not in _SINGULAR:  # after a noun it may be a possessive
        return None
    if plain(following) in ("been", "got"):
        return "has"
    if (following.tag_.startswith("VB") and following.tag_ != "VBG") or plain(following).endswith("ed"):
        return None  # "it's finished" may be either
    if plain(host) == "there" and any(child.dep_ == "attr" and child.tag_ == "NNS" for child in clitic.rights):
        return None  # speech allows "there's two doors", but not "there is two doors"
    if plain(host) == "it" and may_mean_its(clitic):
        return None
    return "is" if clitic.tag_ == "VBZ" else None


def _would_or_had(clitic: Token) -> str | None:
    """Return "would" or "had" for what a "'d" stands for, or None if that is unclear."""
    following = after_adverbs(clitic)
    if following is None or plain(following) in _OWN_PARTICIPLE or plain(neighbour(clitic, 1)) in ("better", "best"):
        return None
    if following.tag_ == "VB" and plain(following) == following.lemma_:
        return "would"
    return "had" if following.tag_ == "VBN" and plain(following) != following.lemma_ else None


def expand(text: str, first: Token, second: Token) -> str | None:
    """Return a word and its clitic written out, such as "is not" or "we are", or None where that is unsafe."""
    clitic = plain(second)
    if clitic == "n't":
        return _expand_not(first, second)
    if clitic == "'s":
        word = _is_or_has(first, second)
    elif clitic == "'d":
        word = _would_or_had(second) if plain(first) in _PEOPLE else None
    else:
        word = _UNAMBIGUOUS.get(clitic) if plain(first) in _PRONOUNS else None
    return f"{first.text} {word}" if word else None
