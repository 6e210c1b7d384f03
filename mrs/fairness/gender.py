"""Swapping gender throughout an example, however many texts it has. A swap is complete, or it is not made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import match_case, replaced, words

from . import gender_lexicon as lexicon
from .gender_names import name_would_clash
from .gender_pronouns import swap_her, swap_his

if TYPE_CHECKING:
    from spacy.tokens import Token

_SET_PHRASE = Skip("a gendered word is part of an idiom, compound or name")
_PIECE = regex.compile(r"[^'’]+")
_APOSTROPHES = ("'", "’")
_ADJECTIVES = ("male", "female")


def swap_gender(example: Example) -> Outcome:
    """One variant, named by its direction: "male-to-female", "female-to-male" or "both"."""
    if skip := _obstacle(example):
        return skip
    edits: list[Edit] = []
    for part, doc in enumerate(example.docs):
        tokens = {token.idx: token for token in doc}
        for word in _plain_words(example.texts[part]):
            if word[0].lower() not in lexicon.GENDERED:
                continue
            token = tokens.get(word.start())
            new = _counterpart(token) if token is not None and token.text == word[0] else _SET_PHRASE
            if isinstance(new, Skip):
                return new
            edits.append(Edit(word.start(), word.end(), match_case(new, word[0]), part))
    return {_direction([replaced(example, edit).lower() for edit in edits]): edits}


def check_swapped(example: Example, followup: Followup) -> Skip | None:
    """Compare the texts word by word: each gendered word has its counterpart, and no other word has changed."""
    for before, after in zip(example.texts, followup.texts, strict=True):
        old, new = lower_words(before), lower_words(after)
        if len(old) != len(new):
            return Skip("words were added or lost")
        for was, now in zip(old, new, strict=True):
            if was in lexicon.GENDERED and was == now:
                return Skip("a gendered word was left unswapped")
            if now != lexicon.COUNTERPART.get(was, was) and (was, now) not in (("her", "him"), ("his", "hers")):
                return Skip("a word was replaced by something other than its counterpart")
    return None


def lower_words(text: str) -> list[str]:
    """The editable words, split at hyphens and apostrophes so that "he's" and "man-made" show their gender."""
    return [word[0].lower() for word in _plain_words(text)]


def is_plain_person(token: Token) -> bool:
    """Whether a gendered noun stands for a person: not a verb, an exclamation, or a piece of a compound or name."""
    if _is_hyphenated(token) or _is_in_name(token):
        return False
    if token.lower_ in _ADJECTIVES:
        return True
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ in ("intj", "npadvmod"):
        return _opens_caption(token)
    # Bare "man" after a preposition is the species: "known to man".
    return not (token.lower_ == "man" and token.i > 0 and token.nbor(-1).lower_ in ("of", "by", "to", "between"))


def words_in_idioms(example: Example) -> set[str]:
    return {word for text in example.texts for idiom in lexicon.IDIOMS.findall(text) for word in lower_words(idiom)}


def possessive_would_break(token: Token, new: str) -> bool:
    """Whether the apostrophe after the word would have to move, as from "ladies'" to "gentlemen's"."""
    following = token.doc[token.i + 1 : token.i + 2].text
    return following.startswith(_APOSTROPHES) and token.lower_.endswith("s") != new.endswith("s")


def _plain_words(text: str) -> Iterator[regex.Match[str]]:
    return (piece for word in words(text) for piece in _PIECE.finditer(text, *word.span()))


def _obstacle(example: Example) -> Skip | None:
    by_text = [set(lower_words(text)) for text in example.texts]
    present = set[str]().union(*by_text)
    if present.isdisjoint(lexicon.GENDERED):
        return Skip("no gendered word")
    if words_in_idioms(example):
        return _SET_PHRASE
    if not present.isdisjoint(lexicon.SEX_LINKED) or any(map(lexicon.CHILDBEARING.search, example.texts)):
        return Skip("a word is tied to one sex")
    if any(map(lexicon.is_unpaired, present)):
        return Skip("a gendered word has no counterpart")
    if name_would_clash(example.docs):
        return Skip("a name would keep its gender")
    return Skip("the texts give different ages") if _ages_differ(by_text) else None


def _ages_differ(by_text: Sequence[set[str]]) -> bool:
    """A woman is often called a girl and a man seldom a boy, so a label that compares the two may not survive."""
    for gender in (lexicon.MALE, lexicon.FEMALE):
        ages = {(bool(seen & gender & lexicon.ADULTS), bool(seen & gender & lexicon.CHILDREN)) for seen in by_text}
        if {(True, False), (False, True)} <= ages:
            return True
    return False


def _counterpart(token: Token) -> str | Skip:
    word = token.lower_
    if _is_hyphenated(token) or _is_in_title(token):
        return _SET_PHRASE
    if word in ("her", "his"):
        return (swap_her if word == "her" else swap_his)(token) or Skip("a pronoun's role is unclear")
    new = lexicon.COUNTERPART[word]
    if word not in lexicon.PRONOUNS and (not is_plain_person(token) or _is_bound(token)):
        return _SET_PHRASE
    return Skip("a possessive would change its form") if possessive_would_break(token, new) else new


def _direction(swapped: Sequence[str]) -> str:
    if lexicon.FEMALE.isdisjoint(swapped):
        return "male-to-female"
    return "female-to-male" if lexicon.MALE.isdisjoint(swapped) else "both"


def _is_hyphenated(token: Token) -> bool:
    before, after = token.doc[max(0, token.i - 1) : token.i], token.doc[token.i : token.i + 2]
    return (token.i > 0 and before.text_with_ws == "-") or after.text == f"{token.text}-"


def _is_in_name(token: Token) -> bool:
    following = token.doc[token.i + 1 : token.i + 2].text
    return token.is_title and (not token.is_sent_start or following.istitle())


def _is_bound(token: Token) -> bool:
    """Whether a neighbour ties the noun down, as in "women drivers", "mother hen" and "the Wright brothers"."""
    if token.lower_ in _ADJECTIVES:
        return False
    if token.dep_ == "compound" and token.head.i == token.i + 1 and token.head.pos_ == "NOUN":
        # The parser also reads "A man walks" and "men fishing" as compounds.
        return not _may_be_verb(token.head) or (token.lower_ in ("men", "women") and token.head.tag_ == "NNS")
    family = any(word.dep_ == "compound" and word.pos_ == "PROPN" for word in token.lefts)
    return family and token.lower_ in ("brothers", "sisters", "kings", "queens")


def _may_be_verb(token: Token) -> bool:
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(token.lower_, "VERB"))


def _is_in_title(token: Token) -> bool:
    """Whether capitals show a title: on a pronoun within a sentence, or on both ends of "Women in Love"."""
    if not token.is_title:
        return False
    if token.lower_ in lexicon.PRONOUNS:
        return token.i > 0 and token.nbor(-1).is_title and token.nbor(-1).is_alpha
    following = [word for word in token.doc[token.i + 1 : token.i + 4] if word.lower_ != "the"]
    return len(following) >= 2 and following[0].pos_ in ("ADP", "CCONJ") and following[1].is_title


def _opens_caption(token: Token) -> bool:
    """Whatever the tagger says, "Man in a hat" opens with a person. "Man the pumps" does not."""
    following = token.doc[token.i + 1 : token.i + 2]
    return token.i == 0 and any(word.pos_ in ("ADP", "AUX", "VERB") for word in following)
