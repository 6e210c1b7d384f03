"""Whether a word such as "man" or "mother" is used so that a near-synonym can stand in for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..fairness.gender_use import is_plain_person
from ..fairness.gender_words import GENDERED
from ..tokens import word_at
from ..wordlists import read_words, word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

_REACH = 6  # tokens before a noun in which its determiner is looked for
_KIN = word_set("""
    father fathers dad dads mother mothers mom moms grandfather grandfathers grandpa grandpas grandmother grandmothers
    grandma grandmas
""")
_TYPING = frozenset(read_words(__file__, "type_adjectives"))


def is_fixed(token: Token) -> bool:
    """Tell whether a word is held in place by its neighbours, as in "baby boy", "man of letters" and "men's room"."""
    before = token.doc[max(0, token.i - 1) : token.i]
    after = word_at(token, 1)
    if not is_plain_person(token) or after == "of":
        return True
    if any(word.dep_ == "compound" and word.pos_ == "NOUN" and not word.text.endswith("less") for word in before):
        return True
    if before.text.lower() in _TYPING or (token.lower_ not in _KIN and _is_owned(token)):
        return True
    if token.tag_ == "NNS" and after.startswith(("'", "’")):
        return True
    # The parser also reads "A man walks" as a compound, with the verb as a plural noun.
    return token.dep_ == "compound" and not (token.tag_ == "NN" and after.endswith(("s", "ing")))


def is_paired(token: Token) -> bool:
    """Tell whether "and", "or" or "&" joins a word to any gendered word, as in "men and women" or "a boy and his dog".

    Both must come within three words of it, on one side.
    """
    doc, at = token.doc, token.i
    sides = (doc[at + 1 : at + 4], list(reversed(doc[max(0, at - 3) : at])))
    for side in sides:
        near = [word.lower_ for word in side]
        if not {"and", "or", "&"}.isdisjoint(near[:2]) and not GENDERED.isdisjoint(near):
            return True
    return False


def is_particular(token: Token) -> bool:
    """Tell whether a noun, outside a caption, points to someone. "A man must eat" and "rights for women" do not."""
    if token.lower_ in _KIN:
        return any(word.tag_ == "PRP$" for word in _opening(token))
    if token.tag_ != "NN" or token.dep_ in ("attr", "appos", "oprd"):
        return False
    opening = {word.lower_ for word in _opening(token)}
    if not opening.isdisjoint(("the", "this", "that")):
        return True
    return not opening.isdisjoint(("a", "an")) and token.dep_ in ("nsubj", "dobj") and _is_past(token.head)


def has_wrong_number(token: Token, plural: bool) -> bool:
    """Tell whether a noun's determiner or verb disagrees with its number, which `plural` gives.

    Readers take "a women" and "two man" for slips, which "a ladies" and "two guy" cannot pass for.
    """
    opening = {word.lower_ for word in _opening(token)}
    following = word_at(token, 1)
    subject = token.dep_ == "nsubj" and not token.conjuncts
    if plural:
        return not opening.isdisjoint(("a", "an", "one")) or (subject and following in ("is", "was", "has"))
    counted = not opening.isdisjoint(("two", "three", "four", "five", "2", "3", "several", "many", "some", "these"))
    return counted or word_at(token, -1) == "of" or (subject and following in ("are", "were"))


def _opening(token: Token) -> list[Token]:
    """Return the words shortly before a noun that depend on it, such as its determiner."""
    return [word for word in token.doc[max(0, token.i - _REACH) : token.i] if word.head == token]


def _is_owned(token: Token) -> bool:
    return any(word.dep_ == "poss" for word in _opening(token))


def _is_past(verb: Token) -> bool:
    if verb.lemma_ == "have":  # "if I had a man"
        return False
    return verb.tag_ == "VBD" or any(child.lower_ in ("was", "had") for child in verb.lefts)
