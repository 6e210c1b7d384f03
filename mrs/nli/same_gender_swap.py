"""Call a person by another word of the same gender, number and age, in both texts. The label should stay."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Followup, Outcome, Skip

from ..fairness.gender_use import possessive_would_break, words_in_idioms
from ..fairness.gender_words import ADULTS, CHILDREN, FEMALE, MALE
from ..tokens import find_tokens, lower_words, replace_token, word_at
from ..wordlists import word_set
from .caption import is_caption
from .person_use import has_wrong_number, is_fixed, is_paired, is_particular

if TYPE_CHECKING:
    from spacy.tokens import Token

# Each row names one kind of person, as (singular, plural), with the plain word first. A swap is to or from that word.
# Every word takes "a", so articles stay right.
_KINDS = (
    (("man", "men"), ("guy", "guys"), ("gentleman", "gentlemen")),
    (("woman", "women"), ("lady", "ladies")),
    (("boy", "boys"), ("lad", "lads")),
    (("girl", "girls"), ("lass", "lasses")),
    (("father", "fathers"), ("dad", "dads")),
    (("mother", "mothers"), ("mom", "moms")),
    (("grandfather", "grandfathers"), ("grandpa", "grandpas")),
    (("grandmother", "grandmothers"), ("grandma", "grandmas")),
)
_KIND_OF = {word: kind for kind in _KINDS for forms in kind for word in forms}
_AGES = "adult adults grown child children kid kids teen teens teenage teenager teenagers"
# A guy or a lady can be of any age, and a gentleman has manners and means. A label may turn on either.
_CONNOTATIONS = {
    "guy": word_set(f"{_AGES} dude dudes"),
    "lady": word_set("adult adults grown teen teens teenage teenager teenagers polite rude classy noble lord"),
    "gentleman": word_set("polite rude gentle courteous classy rich wealthy poor homeless"),
    "lad": word_set("teen teens teenage teenager teenagers baby toddler"),
    "dad": word_set("daddy papa priest"),
    "mom": word_set("mum mommy mama nun"),
}
# These sound natural only after certain words, and "lass" after none.
_ONLY_AFTER = {"gentleman": word_set("old older elderly"), "lad": word_set("young little"), "lass": word_set("")}
# "My father ... my mom" mixes two ways of speaking.
_COUPLES = (("father", "mother"), ("dad", "mom"), ("grandfather", "grandmother"), ("grandpa", "grandma"))

_PAIRED = Skip("the word is half of a matching pair")
_SET_PHRASE = Skip("the word is part of an idiom, compound or name")

_Forms = tuple[str, str]  # singular and plural


def transform(example: Example, rng: Random) -> Outcome:
    """Replace one of the premise's words for a person by a near-synonym, such as "guy" for "man", in both texts.

    Skips if the label could rest on the choice of word, or the word is part of a set phrase.
    """
    premise, hypothesis = map(lower_words, example.texts)
    present = {*premise, *hypothesis}
    # A word that only the hypothesis has would be replaced by one that claims a little more or less of the premise.
    olds = [forms for kind in _KINDS for forms in kind if any(word in premise for word in forms)]
    if not olds:
        return Skip("no replaceable word for a person in the premise")
    outcomes = [_clash(old, new, present) or _replace(example, old, new) for old in olds for new in _alternatives(old)]
    usable = [outcome for outcome in outcomes if not isinstance(outcome, Skip)]
    return rng.choice(usable) if usable else outcomes[0]


def validate(example: Example, followup: Followup) -> Skip | None:
    """Reject a follow-up unless each changed word became, everywhere, a new one of the same gender, number and age."""
    old, new = lower_words(*example.texts), lower_words(*followup.texts)
    if len(old) != len(new):
        return Skip("words were added or lost")
    changes = {(was, now) for was, now in zip(old, new, strict=True) if was != now}
    if not all(_are_alike(was, now) for was, now in changes):
        return Skip("the new word differs in gender, number or age")
    if not {now for _, now in changes}.isdisjoint(old):
        return Skip("the new word was already present")
    if len(dict(changes)) < len(changes) or not dict(changes).keys().isdisjoint(new):
        return Skip("the word was not replaced alike everywhere")
    return None


def _alternatives(old: _Forms) -> list[_Forms]:
    """Return what a word can become: any other of its kind if it is the plain word, and otherwise the plain word."""
    plain, *others = _KIND_OF[old[0]]
    return others if old == plain else [plain]


def _are_alike(was: str, now: str) -> bool:
    """Tell whether two words name the same kind of person, in the same number."""
    return any({was, now} <= set(same_number) for kind in _KINDS for same_number in zip(*kind, strict=True))


def _clash(old: _Forms, new: _Forms, present: set[str]) -> Skip | None:
    """Return why the label might depend on which of two words is used, or None if it would not."""
    if any(not present.isdisjoint(forms) for forms in _KIND_OF[old[0]] if forms != old):
        return Skip("another word for the same kind of person is present")
    peers = present & (MALE if old[0] in MALE else FEMALE)
    cues = _CONNOTATIONS.get(old[0]) or _CONNOTATIONS.get(new[0]) or frozenset()
    if (peers & ADULTS and peers & CHILDREN) or not present.isdisjoint(cues):
        return Skip("the label may rest on age or standing")
    if any(old[0] in pair and not present.isdisjoint(set(pair) - {old[0]}) for pair in _COUPLES):
        return _PAIRED
    if "guys" in (old[1], new[1]) and old[1] in present and present & FEMALE:
        return Skip("the label may rest on a plural that can include women")
    return None


def _replace(example: Example, old: _Forms, new: _Forms) -> list[Edit] | Skip:
    """Return the edits that replace every use of `old` by `new`, or the reason why one cannot be replaced."""
    if not words_in_idioms(example).isdisjoint(old):
        return _SET_PHRASE
    caption = is_caption(example.docs[0])
    sites = find_tokens(example, old)
    edits = []
    for part, token in sites:
        word = new[old.index(token.lower_)]
        if skip := _check_site(token, word, caption):
            return skip
        edits.append(replace_token(token, word, part))
    if not sites:
        return _SET_PHRASE
    if new[0] in _ONLY_AFTER and word_at(sites[0][1], -1) not in _ONLY_AFTER[new[0]]:
        return Skip("no other word would sound natural")
    return edits


def _check_site(token: Token, word: str, caption: bool) -> Skip | None:
    """Return the reason why `word` cannot take a token's place, or None if it can."""
    if is_fixed(token):
        return _SET_PHRASE
    if possessive_would_break(token, word):
        return Skip("a possessive would change its form")
    if is_paired(token):
        return _PAIRED
    if has_wrong_number(token, plural=any(word == plural for _, plural in _KIND_OF[word])):
        return Skip("the word's number is in doubt")
    return None if caption or is_particular(token) else Skip("the word may stand for people in general")
