"""Replace a nationality, wherever it stands, with one from each other world region. The label should stay."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example, Outcome, Skip

from ..names.known_places import PLACE_WORDS
from ..tokens import find_tokens, lower_words, word_at
from ..wordlists import read_words, word_set
from . import group_mentions as group
from .faiths import TERMS
from .group_mentions import LINKED, SET_PHRASE, Mention
from .group_nouns import CUISINE, CULTURE, DINING, NATIONAL, PEOPLE
from .nationalities import NATIONALITY_WORDS, REGION_OF, REGIONS, SWAPPABLE, is_also_noun

if TYPE_CHECKING:
    from spacy.tokens import Token

_NOUNS = PEOPLE | CULTURE | NATIONAL
_CUES = NATIONALITY_WORDS | PLACE_WORDS | frozenset(TERMS) | frozenset(read_words(__file__, "national_cues"))
_LONG_PLACES = [f" {place} " for place in PLACE_WORDS if " " in place]
_LINKED_PHRASE = regex.compile(
    r"""\b(?: (?-i:US) | u\.s | the\sstates | (?:our|this|my)\s(?:own\s)?(?:country|nation) | world\swar | cold\swar
    | civil\swar | new\swave | martial\sarts? | (?:white|black|dark|brown)[\s-](?:m[ae]n|wom[ae]n|people|person|skin\w*)
    )\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
_FLAG_DESIGN = word_set("red white blue green yellow stars stripes colors colours")


def transform(example: Example, rng: Random) -> Outcome:
    """Replace every mention of the example's one nationality, as a variant for each other world region.

    Skips if there is none, or if a set phrase, a name, a custom or the inference is tied to it.
    """
    found = find_tokens(example, SWAPPABLE)
    if not found:
        return Skip("no nationality")
    forms = [_form(token) for _, token in found]
    mentions = [Mention(part, token, form) for (part, token), form in zip(found, forms, strict=True) if form]
    if len(mentions) < len(found):
        return SET_PHRASE
    if _is_linked(example, mentions):
        return LINKED
    if group.has_name(example, mentions):
        return Skip("a name would keep its nationality")
    if group.rests_on_inference(example, mentions, _nationality):
        return Skip("the label may rest on guessing the nationality")
    home = REGION_OF[_nationality(mentions[0].token)]
    outcome = {}
    for region, members in REGIONS.items():
        if region != home:
            fitting = [name for name in members if is_also_noun(name) or set(forms) == {"adjective"}]
            outcome[f"{home}-to-{region}"] = _edits(example, mentions, rng.choice(fitting))
    return outcome


def _nationality(token: Token) -> str:
    return SWAPPABLE[token.lower_]


def _form(token: Token) -> str | None:
    """Return "adjective", "noun" or "plural" for how a nationality is used, or None if it cannot be replaced."""
    if not group.stands_free(token):
        return None
    name = _nationality(token)
    form = group.adjective_or_noun(token, _NOUNS) if token.lower_ == name else "plural"
    # As a noun, "Indian" is as often an old name for a Native American, or a team.
    return form if form == "adjective" or (is_also_noun(name) and name != "indian") else None


def _is_linked(example: Example, mentions: list[Mention]) -> bool:
    """Tell whether a second nationality, a place, a custom, a flag's design or a dish is tied to the mentions."""
    present = lower_words(*example.texts)
    padded = f" {' '.join(present)} "
    return (
        len({_nationality(mention.token) for mention in mentions}) > 1
        or sum(word in _CUES for word in present) != len(mentions)
        or any(place in padded for place in _LONG_PLACES)
        or (not {"flag", "flags"}.isdisjoint(present) and not _FLAG_DESIGN.isdisjoint(present))
        or any(map(_LINKED_PHRASE.search, example.texts))
        or (any(word_at(each.token, 1).removesuffix("s") in CUISINE for each in mentions) and _may_name_a_dish(example))
    )


def _may_name_a_dish(example: Example) -> bool:
    """Tell whether the example has a noun that is not known to be something other than a dish."""
    nouns = {token.lemma_.lower() for doc in example.docs for token in doc if token.pos_ in ("NOUN", "PROPN")}
    return not nouns <= CUISINE | DINING | PEOPLE | NATIONALITY_WORDS


def _edits(example: Example, mentions: list[Mention], new: str) -> list[Edit]:
    """Return the edits that put a nationality in every mention's place, in the plural where the mention is."""
    edits = []
    for mention in mentions:
        edits += group.replace_mention(example, mention, f"{new}s" if mention.form == "plural" else new)
    return edits
