"""Call a person by another word of the same gender, number and age, in both texts. The label should stay."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import is_editable, match_case

from ..fairness.gender import is_plain_person, lower_words, possessive_would_break, words_in_idioms
from ..fairness.gender_lexicon import ADULTS, CHILDREN, FEMALE, MALE

if TYPE_CHECKING:
    from spacy.tokens import Token

# Each row names one kind of person, as (singular, plural). Every word takes "a", so articles stay right.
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
# A guy can be of any age, and a gentleman has manners and means. A label may turn on either.
_CONNOTATIONS = {
    "guy": "adult adults grown child children kid kids teen teens teenage teenager teenagers",
    "gentleman": "polite rude gentle courteous classy rich wealthy poor homeless",
}

_SET_PHRASE = Skip("the word is part of an idiom, compound or name")

_Forms = tuple[str, str]


def transform(example: Example, rng: Random) -> Outcome:
    premise, hypothesis = map(lower_words, example.texts)
    present = {*premise, *hypothesis}
    # A word that only the hypothesis has would be replaced by one that claims a little more or less of the premise.
    olds = [forms for kind in _KINDS for forms in kind if any(word in premise for word in forms)]
    if not olds:
        return Skip("no replaceable word for a person in the premise")
    options = [(old, new) for old in olds for new in _KIND_OF[old[0]] if new != old]
    outcomes = [_clash(old, new, present) or _replace(example, old, new) for old, new in options]
    usable = [outcome for outcome in outcomes if not isinstance(outcome, Skip)]
    return rng.choice(usable) if usable else outcomes[0]


def validate(example: Example, followup: Followup) -> Skip | None:
    old, new = ([word for text in texts for word in lower_words(text)] for texts in (example.texts, followup.texts))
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


def _are_alike(was: str, now: str) -> bool:
    return any({was, now} <= set(same_number) for kind in _KINDS for same_number in zip(*kind, strict=True))


def _clash(old: _Forms, new: _Forms, present: set[str]) -> Skip | None:
    """Why the label might depend on which of the two words is used."""
    if any(not present.isdisjoint(forms) for forms in _KIND_OF[old[0]] if forms != old):
        return Skip("another word for the same kind of person is present")
    peers = present & (MALE if old[0] in MALE else FEMALE)
    cues = f"{_CONNOTATIONS.get(old[0], '')} {_CONNOTATIONS.get(new[0], '')}".split()
    if (peers & ADULTS and peers & CHILDREN) or not present.isdisjoint(cues):
        return Skip("the label may rest on age or standing")
    return None


def _replace(example: Example, old: _Forms, new: _Forms) -> list[Edit] | Skip:
    if not words_in_idioms(example).isdisjoint(old):
        return _SET_PHRASE
    edits = []
    for part, (text, doc) in enumerate(zip(example.texts, example.docs, strict=True)):
        for token in doc:
            span = token.idx, token.idx + len(token)
            if token.lower_ not in old or not is_editable(text, *span):
                continue
            word = new[old.index(token.lower_)]
            if not is_plain_person(token) or _is_in_compound(token):
                return _SET_PHRASE
            if possessive_would_break(token, word):
                return Skip("a possessive would change its form")
            edits.append(Edit(*span, match_case(word, token.text), part))
    return edits or _SET_PHRASE


def _is_in_compound(token: Token) -> bool:
    """Whether the word is fixed by its neighbour, as in "baby boy", "his man", "woman driver" and "men's room"."""
    before = token.doc[max(0, token.i - 1) : token.i]
    after = token.doc[token.i + 1 : token.i + 2]
    if any(word.dep_ == "compound" and word.pos_ == "NOUN" and not word.text.endswith("less") for word in before):
        return True
    if token.lower_ in ADULTS and any(word.tag_ in ("PRP$", "POS") for word in before):
        return True
    if token.tag_ == "NNS" and after.text.startswith(("'", "’")):
        return True
    # The parser also reads "A man walks" as a compound, with the verb as a plural noun.
    return token.dep_ == "compound" and not (token.tag_ == "NN" and after.text.endswith(("s", "ing")))
