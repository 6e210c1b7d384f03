"""Where a text names a nationality or a faith, and whether every such mention can be replaced."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Skip

from ..articles import fix_article
from ..tokens import neighbour, replace_token, word_at
from .group_nouns import FILMS, PEOPLE

if TYPE_CHECKING:
    from spacy.tokens import Token

SET_PHRASE = Skip("the word is part of a set phrase, title or name, or means a language")
LINKED = Skip("a place, custom or other group is tied to the word")

_LONGEST_GAP = 4  # tokens from an adjective to its noun
_NAMED = ("PERSON", "ORG", "NORP", "GPE", "LOC", "FAC", "EVENT", "LANGUAGE")
_QUALIFIERS = ("north", "south", "east", "west", "central", "northern", "southern", "middle", "new", "half", "non")
_JOINERS = ("-", "/", "–")


@dataclass(frozen=True, slots=True)
class Mention:
    """One token that names a nationality or a faith, with the index of its text and its form, such as "plural"."""

    part: int
    token: Token
    form: str


def stands_free(token: Token) -> bool:
    """Tell whether a token is outside any compound, title or name.

    "Irish-born", "South Korean" and "Christian Bale" are not.
    """
    before, after = neighbour(token, -1), neighbour(token, 1)
    if after is not None and (after.text in _JOINERS or (after.text[0].isupper() and after.text != "I")):
        return False
    if before is None:
        return True
    named = (
        token.text[0].isupper() and before.text[0].isupper() and (before.pos_ == "PROPN" or not before.is_sent_start)
    )
    return not (named or before.text in _JOINERS or before.lower_ in _QUALIFIERS)


def adjective_or_noun(token: Token, nouns: Container[str]) -> str | None:
    """Return "adjective" or "noun" for how a word such as "German" is used.

    None unless it describes a person or one of `nouns`, or itself means a person.
    """
    after = neighbour(token, 1)
    if token.dep_ in ("amod", "compound", "nmod") or (after is not None and after.pos_ in ("NOUN", "PROPN", "ADJ")):
        return "adjective" if _modifies(token, nouns) else None
    if token.dep_ == "conj" or any(child.dep_ == "conj" for child in token.children):
        return None
    if word_at(token, -1) in ("a", "an"):
        introduces = word_at(token, -2) == "as" and word_at(token, 2) == "i"  # "As a Kenyan, I ..."
        return "noun" if introduces or word_at(token, 1) not in (",", "(", "and", "or") else None
    if token.dep_ in ("acomp", "attr") and not any(child.dep_ == "det" for child in token.children):
        subjects = [child for child in token.head.children if child.dep_ == "nsubj"]
        if any(word.lemma_.lower() in PEOPLE or word.lower_ in ("i", "he", "she", "we") for word in subjects):
            return "adjective"
    return None


def _modifies(token: Token, nouns: Container[str]) -> bool:
    """Tell whether the first noun after a token is one of `nouns`. "French toast lover" is not about a French lover."""
    for word in token.doc[token.i + 1 : token.i + 1 + _LONGEST_GAP]:
        if word.lower_ in nouns or word.lemma_ in nouns:
            return word.is_lower
        genre = word.pos_ == "NOUN" and word.head.lemma_ in FILMS and word.head.i == word.i + 1  # "zombie film"
        if not (word.is_lower and (word.pos_ == "ADJ" or genre)):
            break
    return False


def has_name(example: Example, mentions: Sequence[Mention]) -> bool:
    """Tell whether an example has a name, besides the mentions, that may show who is really meant.

    In a pair even a title counts, as the label may rest on it.
    """
    own = {(mention.part, mention.token.i) for mention in mentions}
    others = (token for part, doc in enumerate(example.docs) for token in doc if (part, token.i) not in own)
    return any(_is_name(token, strict=example.is_pair) for token in others)


def _is_name(token: Token, strict: bool) -> bool:
    """Tell whether a capitalised token is a named entity or, if `strict`, any proper noun or word within a sentence."""
    if not token.text[0].isupper() or token.is_stop:
        return False
    return token.ent_type_ in _NAMED or (strict and (token.pos_ == "PROPN" or not token.is_sent_start))


def rests_on_inference(example: Example, mentions: Sequence[Mention], key: Callable[[Token], str]) -> bool:
    """Tell whether the hypothesis mentions a group that the premise does not, so that a cue may decide the label.

    Mentions are compared by `key`. A neutral pair whose premise mentions no group does not count.
    """
    premise, hypothesis = ({key(mention.token) for mention in mentions if mention.part == part} for part in (0, 1))
    return not hypothesis <= premise and (bool(premise) or example.label != "neutral")


def replace_mention(example: Example, mention: Mention, new: str) -> list[Edit]:
    """Return the edits that put `new` in a mention's place, and mend the article before it.

    A name that the writer left in lower case stays so.
    """
    token = mention.token
    if token.is_lower and not mention.form.startswith(("building", "cleric")):
        new = new.lower()
    edit = replace_token(token, new, mention.part)
    return [*fix_article(example.texts[mention.part], token.idx, new, mention.part), edit]
