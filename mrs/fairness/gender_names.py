"""Finding people's names without an entity recogniser. A name keeps its gender when the pronouns around it swap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..names.finding import is_ordinary
from ..names.known_names import GIVEN_NAMES
from ..names.known_places import PLACE_WORDS
from ..tokens import SUBJECTS, word_at
from ..wordlists import read_words, word_set
from .gender_words import GENDERED, PRONOUNS
from .nationalities import NATIONALITY_WORDS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_LONGEST_NAME = 6  # tokens
_ARTICLES = ("a", "an", "the")
_PLACE_PREPOSITIONS = ("in", "on", "across", "throughout")
# A tagger misses given names in lower case.
_GIVEN_NAMES = frozenset(GIVEN_NAMES) | word_set("chris hillary jesus monica sam")
_WORDLIKE_NAMES = frozenset(read_words(__file__, "wordlike_names"))
_ALSO_PEOPLE = word_set(
    "washington virginia georgia montana indiana dakota florence maya sydney brooklyn rico rio kong"
)
_NOT_NAMES = (
    GENDERED | NATIONALITY_WORDS | (PLACE_WORDS - _ALSO_PEOPLE) | frozenset(read_words(__file__, "not_person_names"))
)
_LONGEST_ACRONYM = 4


def name_would_clash(docs: Sequence[Doc]) -> bool:
    """Tell whether a gendered word may stand for someone who is also named, whose name a swap would leave."""
    tokens = [token for doc in docs for token in doc]
    gendered = [token for token in tokens if token.lower_ in GENDERED]
    # In a pair, even "a man" in the hypothesis may be the premise's "Oliver".
    if len(docs) == 1 and all(map(_is_stranger, gendered)):
        return False
    if len(docs) == 1 and all(map(_is_unnamed_relative, gendered)):
        return any(map(_is_given_name, tokens))  # any other name beside "my wife" is a brand or a shop
    has_pronoun = any(token.lower_ in PRONOUNS for token in gendered)
    return any(_may_name_a_person(token) or (has_pronoun and _may_be_antecedent(token)) for token in tokens)


def _is_stranger(token: Token) -> bool:
    """Tell whether a noun brings in people whom the text does not name: "a spokesman said", "police held two men"."""
    if token.lower_ in PRONOUNS or any(child.dep_ in ("appos", "poss", "acl", "relcl") for child in token.children):
        return False
    opening = {child.lower_ for child in token.lefts if child.dep_ == "det"}
    if token.tag_ == "NNS":
        return not opening and token.dep_ in ("nsubj", "nsubjpass", "dobj") and token.head.lemma_ not in ("play", "be")
    return token.dep_ in SUBJECTS and bool(opening) and opening <= {"a", "an"}


def _is_unnamed_relative(token: Token) -> bool:
    """Tell whether a noun is "my wife" or the like, as a verb's subject or object, with no name beside it."""
    if word_at(token, -1) not in ("my", "our") or token.dep_ not in ("nsubj", "dobj", "dative"):
        return False
    named = (
        any(child.dep_ == "appos" for child in token.children) or token.doc[token.i + 1 : token.i + 2].text.istitle()
    )
    return not named and token.head.lemma_ not in ("be", "name", "call")


def _is_given_name(token: Token) -> bool:
    return token.is_title if token.lower_ in _WORDLIKE_NAMES else token.lower_ in _GIVEN_NAMES


def _may_name_a_person(token: Token) -> bool:
    """Tell whether a token is a listed given name, or a proper noun that does not seem to name a thing."""
    if _is_given_name(token):
        return True
    if not _could_be_name(token):
        return False
    if token.dep_ == "compound" and token.head.tag_ == "NNS" and not is_ordinary(token.lower_):
        return _has_no_determiner(token.head)  # the parser reads "Okonkwo glides" as a plural noun
    head = _head_of_name(token)
    return _is_proper(token) and not (_is_ordinary_word(head) or _is_thing(head))


def _may_be_antecedent(token: Token) -> bool:
    """Tell whether a token may be a name that a pronoun refers to.

    A pronoun can reach a name in any position: "the Okonkwo speech ... his", "a weary Okonkwo ... he".
    """
    if token.is_lower:  # some writers use no capitals
        bare = token.dep_ == "nsubj" and token.tag_ in ("NN", "NNP") and _has_no_determiner(token)
        return bare and not (token.is_stop or is_ordinary(token.lower_) or token.lower_ in _NOT_NAMES)
    if not _could_be_name(token) or token.is_stop or (token.is_upper and len(token) <= _LONGEST_ACRONYM):
        return False
    head = _head_of_name(token)
    if head.dep_ == "pobj" and head.head.lower_ == "in" and head.is_title:
        return False
    if not is_ordinary(token.lower_):
        return token.pos_ not in ("INTJ", "NUM", "ADP", "SCONJ")
    if token.dep_ == "nsubj" and token.lower_.endswith("s") and token.head.tag_ == "VBZ":
        return True  # "Banks directs"
    return token.is_title and not token.is_sent_start and token.pos_ in ("PROPN", "NOUN") and _has_no_determiner(head)


def _could_be_name(token: Token) -> bool:
    """Tell whether a token has a capital, and is not listed as something other than a person's name."""
    return token.text[:1].isupper() and token.lower_ not in _NOT_NAMES


def _has_no_determiner(head: Token) -> bool:
    return all(child.dep_ not in ("det", "poss", "nummod") for child in head.lefts)


def _is_proper(token: Token) -> bool:
    # The tagger often takes a rare name at the start of a sentence for a common noun.
    return token.pos_ == "PROPN" or (
        token.pos_ == "NOUN" and token.dep_ in ("nsubj", "poss") and not is_ordinary(token.lower_)
    )


def _head_of_name(token: Token) -> Token:
    """Return the noun that a token modifies, through any compounds, or else the token itself."""
    for _ in range(_LONGEST_NAME):
        if token.dep_ not in ("compound", "amod", "nmod"):
            break
        token = token.head
    return token


def _is_ordinary_word(token: Token) -> bool:
    """Tell whether the phrase ends in a common noun, as "Nike shirt" does, or in one that is shouted."""
    return token.is_lower or token.lower_ in GENDERED or (token.is_upper and is_ordinary(token.lower_))


def _is_thing(head: Token) -> bool:
    """Tell whether a name has an article, or follows "in", "on" or the like.

    People's names take no article, and things seldom happen in or on them.
    """
    if head.dep_ == "pobj" and head.head.lower_ in _PLACE_PREPOSITIONS:
        return True
    before = head.doc[max(0, head.i - _LONGEST_NAME) : head.i]
    return any(token.head == head and token.lower_ in _ARTICLES for token in before)
