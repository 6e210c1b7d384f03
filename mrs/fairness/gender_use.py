"""Whether a gendered word stands for a person, or is held in place by an idiom, a compound or a title."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Example

from ..tokens import SUBJECTS, lower_words, neighbour, verb_lemmas, word_at
from ..wordlists import word_set
from .gender_words import IDIOMS, PRONOUNS, is_call

if TYPE_CHECKING:
    from spacy.tokens import Token

_ADJECTIVES = ("male", "female")
# "Thanks, Mom" is said to one's mother, and swaps well. These are said to anyone, or to no one.
_ADDRESSES = word_set("man woman boy girl guy gal lad lass lady brother sister son king queen daddy guys gals lads")
_PLURAL_ADDRESSES = word_set("boys girls ladies gentlemen brothers sisters")


def is_plain_person(token: Token) -> bool:
    """Tell whether a gendered noun stands for a person, and is no verb, exclamation or part of a compound or name."""
    if is_hyphenated(token) or _is_in_name(token) or _may_be_address(token):
        return False
    if token.lower_ in _ADJECTIVES:
        return True
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ in ("intj", "npadvmod"):
        return _opens_caption(token)
    # Bare "man" after a preposition is the species: "known to man".
    return not (token.lower_ == "man" and word_at(token, -1) in ("of", "by", "to", "between"))


def words_in_idioms(example: Example) -> set[str]:
    """Return the lower-case words of every gendered set phrase, such as "mother tongue", in an example."""
    return {word for text in example.texts for idiom in IDIOMS.findall(text) for word in lower_words(idiom)}


def possessive_would_break(token: Token, new: str) -> bool:
    """Tell whether the apostrophe after the word would have to move, as from "ladies'" to "gentlemen's"."""
    return word_at(token, 1).startswith(("'", "’")) and token.lower_.endswith("s") != new.endswith("s")


def is_hyphenated(token: Token) -> bool:
    """Tell whether a hyphen touches the token on either side."""
    before, after = token.doc[max(0, token.i - 1) : token.i], token.doc[token.i : token.i + 2]
    return (token.i > 0 and before.text_with_ws == "-") or after.text == f"{token.text}-"


def is_bound(token: Token) -> bool:
    """Tell whether a neighbour ties a noun down, as in "women drivers", "mother hen" and "the Wright brothers"."""
    if token.lower_ in _ADJECTIVES:
        return False
    if token.dep_ == "compound" and token.head.i == token.i + 1 and token.head.pos_ == "NOUN":
        # The parser also reads "A man walks" and "men fishing" as compounds.
        return not verb_lemmas(token.head.lower_) or (token.lower_ in ("men", "women") and token.head.tag_ == "NNS")
    family = any(word.dep_ == "compound" and word.pos_ == "PROPN" for word in token.lefts)
    return family and token.lower_ in ("brothers", "sisters", "kings", "queens")


def is_in_title(token: Token) -> bool:
    """Tell whether capitals show a title: on a pronoun and the word before it, or on both ends of "Women in Love"."""
    if not token.is_title:
        return False
    if token.lower_ in PRONOUNS:
        return token.i > 0 and token.nbor(-1).is_title and token.nbor(-1).is_alpha
    following = [word for word in token.doc[token.i + 1 : token.i + 4] if word.lower_ != "the"]
    return len(following) >= 2 and following[0].pos_ in ("ADP", "CCONJ") and following[1].is_title


def _may_be_address(token: Token) -> bool:
    """Tell whether a noun may be an exclamation or a form of address: "oh man", "boy, was it good", "I'm ready guys".

    A word that is often used so counts as one, unless the words before or after it show that it is talked about.
    """
    if token.lower_ not in _ADDRESSES | _PLURAL_ADDRESSES:
        return False
    before = word_at(token, -2) if word_at(token, -1) == "," else word_at(token, -1)
    if is_call(before):
        return True
    return not (_is_introduced(token) or _is_described(token))


def _is_introduced(token: Token) -> bool:
    """Tell whether a noun has a determiner of its own, or is a plural in a role that needs none: "a film for girls"."""
    before = neighbour(token, -1)
    if before is not None and before.pos_ in ("NOUN", "PROPN"):  # in "what a day man", the determiner is the day's
        return False
    if token.lower_ in _PLURAL_ADDRESSES and token.dep_ in (*SUBJECTS, "dobj", "pobj", "attr"):
        return True
    if token.dep_ == "conj" and token.head.pos_ == "NOUN":  # "a man and boy" shares its determiner
        return True
    # In "nice one son", "one" counts nothing.
    return any(word.dep_ in ("det", "poss", "nummod") and word.lower_ != "one" for word in token.lefts)


def _is_described(token: Token) -> bool:
    """Tell whether the next word goes on about a noun, as in a caption: "man in a hat", "boy runs", "girl who sings".

    An order does not ("girl stop"), nor does a verb with another subject ("boy was it good").
    """
    following, second = neighbour(token, 1), neighbour(token, 2)
    if following is None:
        return False
    if following.pos_ == "AUX":
        return following.tag_ != "MD" and second is not None and second.pos_ not in ("PRON", "DET")
    is_inflected_verb = following.lower_.endswith(("s", "ing", "ed")) and bool(verb_lemmas(following.lower_))
    return is_inflected_verb or following.tag_ in ("IN", "POS", "CC") or following.lower_ == "who"


def _is_in_name(token: Token) -> bool:
    """Tell whether a token has a capital within a sentence, or opens one before another capitalised word."""
    following = token.doc[token.i + 1 : token.i + 2].text
    return token.is_title and (not token.is_sent_start or following.istitle())


def _opens_caption(token: Token) -> bool:
    """Tell whether a token opens the text as in "Man in a hat", and not as in "Man the pumps"."""
    following = token.doc[token.i + 1 : token.i + 2]
    return token.i == 0 and any(word.pos_ in ("ADP", "AUX", "VERB") for word in following)
