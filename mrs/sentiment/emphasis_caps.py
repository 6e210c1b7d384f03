"""Write nouns and adjectives in capitals. The opinion must not read as weaker."""

from __future__ import annotations

import unicodedata
from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.relations.spans import words
from alteron.task.labels import is_neutral

from .labels import NEUTRAL_LABEL
from .polarity import compound_range, is_name, likely_side, sure_side
from .scope import CONCEDED, NEGATED, scopes
from .stance import is_one_sentence, overall_side, stance
from .vocabulary import DEGREE_WORDS

if TYPE_CHECKING:
    from spacy.tokens import Token

_LIMITING_WORDS = DEGREE_WORDS["limiting"]


def transform(example: Example, rng: Random) -> Outcome:
    """Return edits that write the text's nouns and adjectives in capitals, or a `Skip` if none can be or it is neutral.

    Names, hedges, and words that are conceded or work against the label stay as they are. In a text of several
    sentences, only those that agree with the label change.
    """
    if is_neutral(example.label):
        return NEUTRAL_LABEL
    side = overall_side(example)
    stressed = [(token, scope) for token, scope in scopes(example.doc) if _takes_stress(token)]
    if stressed and not is_one_sentence(example.text):
        # The label vouches for a lone sentence. A longer review also concedes points and retells the story.
        agreeing: set[int] = set()
        for sentence in example.doc.sents:
            if side and stance(sentence.text) == side:
                agreeing.update(range(sentence.start, sentence.end))
        stressed = [(token, scope) for token, scope in stressed if token.i in agreeing]
        if not stressed:
            return Skip("no sentence clearly agrees with the label")
    against = {token.i for token, scope in stressed if _works_against(token, scope, side)}
    kept = [token for token, _ in stressed if against.isdisjoint(range(*compound_range(token)))]
    if against and not any(side and likely_side(token) == side for token in kept):
        return Skip("capitals would stress only the opposing side")
    # Half a compound in capitals ("well-MADE") looks like a slip.
    starts = {example.doc[index].idx for token in kept for index in range(*compound_range(token))}
    edits = [
        Edit(*word.span(), word[0].upper())
        for word in words(example.text)
        if word.start() in starts and _has_capitals(word[0])
    ]
    return edits or Skip("no noun or adjective to write in capitals")


def _takes_stress(token: Token) -> bool:
    """Tell whether a token is a noun or an adjective, other than a name or a word that limits the opinion."""
    if token.pos_ not in ("NOUN", "ADJ") and token.dep_ != "amod":
        return False
    first = token.doc[compound_range(token)[0]]
    return first.lower_ not in _LIMITING_WORDS and not is_name(first)


def _works_against(token: Token, scope: str, side: int) -> bool:
    """Tell whether the word is conceded, takes the other side, or takes this one and is denied ("not AWFUL")."""
    if scope == CONCEDED:
        return True
    if not side:
        return False
    # A noun such as "war" leans one way but names the subject, so only sure verdicts and adjectives count.
    own = likely_side(token) if token.pos_ == "ADJ" else sure_side(token)
    return own == -side or (own == side and scope == NEGATED)


def _has_capitals(word: str) -> bool:
    """Tell whether capitals change the word and keep its spelling, which they do not for "ß"."""
    return word.upper() != word and word.upper().lower() == word.lower()


def validate(example: Example, followup: Followup) -> Skip | None:
    """Return a `Skip` unless the only change is that whole words are in capitals. None accepts the follow-up."""
    if followup.text.upper() != example.text.upper() or not all(edit.replacement.isupper() for edit in followup.edits):
        return Skip("more changed than letters to capitals")
    for edit in followup.edits:
        neighbours = example.text[max(edit.start - 1, 0) : edit.start] + example.text[edit.end : edit.end + 1]
        if any(unicodedata.category(character)[0] in "LM" for character in neighbours.replace("\ufe0f", "")):
            return Skip("only part of a word is in capitals")
    return None
