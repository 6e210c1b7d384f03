"""Replace a faith, with its followers, buildings, clergy and scripture, by each other faith. The label should stay."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Outcome, Skip

from ..tokens import find_tokens, lower_words, word_at
from ..wordlists import word_set
from . import group_mentions as group
from .faiths import FAITHS, RELIGIOUS_WORDS, TERMS
from .group_mentions import LINKED, SET_PHRASE, Mention
from .group_nouns import CULTURE, PEOPLE, RELIGIOUS

if TYPE_CHECKING:
    from spacy.tokens import Token

_NOUNS = PEOPLE | CULTURE | RELIGIOUS | frozenset(TERMS)
# Several faiths use these, so they name one only beside its adjective.
_SHARED_TERMS = word_set("temple temples priest priests monk monks")
_ONLY_ADJECTIVES = word_set("jewish islamic")
_AT_A_BUILDING = word_set("at behind beside inside into near outside past toward build enter paint visit")
_KIN = (("catholic", "christian"), ("pastor", "priest"))


def transform(example: Example, rng: Random) -> Outcome:
    """Replace every word of the example's one faith by its counterpart, as a variant for each other faith.

    Skips if there is none, or if a set phrase, a name, a custom or the inference is tied to it.
    """
    found = find_tokens(example, TERMS)
    telling = {token.lower_ for _, token in found} - _SHARED_TERMS
    if not telling:
        return Skip("no religion")
    mentions = [Mention(part, token, form) for part, token in found if (form := _form(token))]
    if len(mentions) < len(found):
        return SET_PHRASE
    home, *others = sorted({TERMS[word][0] for word in telling})
    if others or _is_linked(example, mentions, home):
        return LINKED
    if _merges_words(mentions):
        return Skip("two different words would become one")
    if group.has_name(example, mentions):
        return Skip("a name would keep its religion")
    if group.rests_on_inference(example, mentions, lambda token: token.lower_.removesuffix("s")):
        return Skip("the label may rest on guessing the religion")
    return {f"{home}-to-{faith}": _edits(example, mentions, faith) for faith in FAITHS if faith != home}


def _form(token: Token) -> str | None:
    """Return the form in which a faith's word is used, such as "building", or None if it cannot be replaced."""
    form = TERMS[token.lower_][1]
    if not group.stands_free(token) or word_at(token, 1) == ":":  # a title and its subtitle
        return None
    if form == "adjective":
        used_as = group.adjective_or_noun(token, _NOUNS)
        return None if used_as == "noun" and token.lower_ in _ONLY_ADJECTIVES else used_as
    if token.dep_ in ("compound", "amod", "nmod"):  # "church mouse", "Bible belt"
        return None
    determiners = {child.lower_ for child in token.children if child.dep_ in ("det", "poss")}
    if form == "scripture":  # not "a cook's bible" or "the bible of chess"
        return form if determiners == {"the"} and all(child.lower_ != "of" for child in token.rights) else None
    if token.lower_ == "church" and "the" in determiners and token.head.lemma_ not in _AT_A_BUILDING:
        return None  # "the church teaches" means the institution, which no other faith calls by its building
    if form.startswith(("building", "cleric")):
        # "Go to church" takes no other noun.
        return form if token.is_lower and (determiners or form.endswith("s")) else None
    return form


def _is_linked(example: Example, mentions: list[Mention], home: str) -> bool:
    """Tell whether the example has a religious word besides the mentions, or a mention foreign to the faith `home`."""
    shared = {mention.token.lower_ for mention in mentions} & _SHARED_TERMS
    religious = sum(word in RELIGIOUS_WORDS for word in lower_words(*example.texts))
    return religious != len(mentions) or not shared.issubset(FAITHS[home].values())


def _merges_words(mentions: list[Mention]) -> bool:
    """Tell whether a swap would make two words one: "Catholics and other Christians", "a pastor, not a priest"."""
    words = [mention.token.lower_ for mention in mentions]
    present = {stem for pair in _KIN for stem in pair if any(word.startswith(stem) for word in words)}
    return any(present.issuperset(pair) for pair in _KIN)


def _edits(example: Example, mentions: list[Mention], faith: str) -> list[Edit] | Skip:
    """Return the edits that put a faith's words in the mentions' places, or a `Skip` if it lacks one."""
    terms, edits = FAITHS[faith], []
    named = any(mention.form in ("adjective", "noun", "plural", "faith") for mention in mentions)
    for mention in mentions:
        if not (new := terms.get(mention.form)):
            return Skip("a word has no counterpart in the other faith")
        if new in _SHARED_TERMS and not named:
            new = f"{terms['adjective']} {new}"
        if new != mention.token.lower_:
            edits += group.replace_mention(example, mention, new)
    return edits
