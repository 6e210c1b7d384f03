"""Where an adverb of degree can go: before a word that states the writer's verdict and agrees with the label."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Skip
from alteron.relations.spans import is_editable, match_case

from ..articles import fix_article
from ..tokens import SUBJECTS, word_at
from ..wordlists import read_words, word_set
from .labels import side_of
from .polarity import compound_head, compound_range, is_name, sure_side, whole_word
from .scope import scopes
from .stance import is_one_sentence
from .vocabulary import ATTITUDE_VERBS, DEGREE_WORDS, EXTREME, GRADABLE, SLANG_DEGREES, read_kinds, read_sides

if TYPE_CHECKING:
    from spacy.tokens import Token

MODIFIERS = SLANG_DEGREES | DEGREE_WORDS["modifier"]

_GRADABLE_PREDICATIVE = read_sides(__file__, "predicative_adjectives", "gradable")
_ASPECTS = read_kinds(__file__, "review_nouns")["aspect"]
_PEOPLE = read_kinds(__file__, "review_nouns")["person"]
_MANY_SENSES = frozenset(read_words(__file__, "many_sense_adjectives"))
_LITERAL_ASPECTS = word_set("camera game image piece place")
# The nouns that those adjectives judge. "A great time" judges, where "a good many" and "a moving camera" do not.
_JUDGED_NOUNS = (_ASPECTS - _LITERAL_ASPECTS) | word_set("fun performer ride sign start time way")
_OPENERS = word_set(", ; : ( -- — – ... … and but yet also still")
_NO_ADVERB_AFTER = word_set("any both every own same other only such of")
_DETERMINERS = ("DET", "PRON", "PART", "NUM")
_OBJECTS = word_set("all both every everything how it its the these this watching")

_IN_FIXED_PHRASE = "the opinion word is in a fixed phrase"
ALREADY_MODIFIED = "the opinion word is already modified"
NO_ROOM = "an adverb would not fit before the opinion word"


def choose_site(example: Example, rng: Random, obstacle: Callable[[Token], str]) -> Token | Skip:
    """Return a random opinion word that can take an adverb of degree, or a `Skip` that says why there is none.

    The word agrees with the label, is the writer's own verdict, and judges the work. Predicates are preferred.
    `obstacle` gives the caller's own reason to pass a word over, or "".
    """
    side = side_of(example.label)
    if isinstance(side, Skip):
        return side
    is_lone_sentence = is_one_sentence(example.text)
    candidates = [
        (token, scope or _target_obstacle(example, token, is_lone_sentence) or obstacle(token))
        for token, scope in scopes(example.doc)
        if _gradable_side(token) == side
    ]
    if not candidates:
        return Skip("no gradable opinion word agrees with the label")
    free = [token for token, reason in candidates if not reason]
    if not free:
        _, first_reason = candidates[0]
        return Skip(first_reason)
    # A predicate is the likeliest to judge the work, and an adverb reads best at the head of a list.
    leading = [token for token in free if word_at(token, -1) != ","]
    predicates = [token for token in leading if token.dep_ == "acomp"]
    return rng.choice(predicates or leading or free)


def is_attitude_verb(token: Token) -> bool:
    """Tell whether a token is a verb whose subject holds the opinion ("love", "hate"), and is used as a verb."""
    return token.pos_ == "VERB" and token.lemma_ in ATTITUDE_VERBS and token.dep_ not in ("amod", "acomp")


def adverb_obstacle(token: Token) -> str:
    """Return why no adverb can be put before an opinion word, or "" if one can.

    Either the word already has a degree ("very good", "liked it a lot"), or an adverb would not be English there.
    """
    if is_attitude_verb(token):
        return ALREADY_MODIFIED if any(word_at(token, offset) in ("lot", "much") for offset in range(2, 8)) else ""
    if _is_modified(token):
        return ALREADY_MODIFIED
    return "" if _has_room(token) else NO_ROOM


def without_echoes(adverbs: Sequence[str], token: Token) -> Sequence[str]:
    """Return the adverbs that no word within eight tokens of `token` echoes, or all of them if each is echoed.

    A word echoes an adverb if their first six letters are the same.
    """
    nearby = {word_at(token, offset)[:6] for offset in range(-8, 9)}
    return [adverb for adverb in adverbs if adverb[:6] not in nearby] or adverbs


def insert_adverb(text: str, adverb: str, token: Token) -> list[Edit]:
    """Return the edits that put an adverb before a token, matching its capitals and correcting "a" or "an"."""
    if token.text[0].isupper() and not token.is_upper:  # the capital moves to the adverb
        edit = Edit(token.idx, token.idx + 1, f"{adverb.capitalize()} {token.lower_[0]}")
    else:
        edit = Edit(token.idx, token.idx, f"{match_case(adverb, token.text)} ")
    return [*fix_article(text, token.idx, adverb), edit]


def _gradable_side(token: Token) -> int:
    """Return the side of an opinion word that takes an adverb of degree, or 0 for any other token."""
    word = whole_word(token)
    if compound_range(token)[0] != token.i or is_name(token):
        return 0
    if is_attitude_verb(token):
        return sure_side(token) if word_at(token, -1) in ("i", "we") else 0
    if token.pos_ != "ADJ" and token.dep_ not in ("amod", "acomp") and "-" not in word:
        return 0
    if word in _GRADABLE_PREDICATIVE:
        return _GRADABLE_PREDICATIVE[word] if token.dep_ == "acomp" or _noun(token) in _ASPECTS else 0
    return sure_side(token) if word in GRADABLE or word in EXTREME else 0


def _target_obstacle(example: Example, token: Token, is_lone_sentence: bool) -> str:
    """Return why the word may judge something other than what is reviewed, or "" if it judges that."""
    if not is_editable(example.text, token.idx, token.idx + len(token)):
        return "the opinion word is in a URL, handle, markup or code"
    after = (word_at(token, 1), word_at(token, 2))
    if is_attitude_verb(token):  # "I hate to say it" and "as much as I love it" judge nothing
        return "" if after[0] in _OBJECTS and word_at(token, -2) != "as" else _IN_FIXED_PHRASE
    if after in (("to", "say"), ("at", "best"), ("for", "you"), (",", "if")) or after[0] in ("how", "because"):
        return _IN_FIXED_PHRASE
    if token.i and token.nbor(-1).lemma_ == "go":  # "the milk went bad"
        return _IN_FIXED_PHRASE
    noun = _noun(token)
    if noun and whole_word(token) in _MANY_SENSES and noun not in _JUDGED_NOUNS:
        return _IN_FIXED_PHRASE
    if noun and token.lower_ == "original" and word_at(token, -1) not in ("a", "an"):  # "the original series"
        return _IN_FIXED_PHRASE
    target = noun or _subject(token)
    # The label vouches for a lone sentence. A longer review also retells the story, and in the same words.
    is_work = target in _ASPECTS or (target in ("it", "this") and after[0] not in ("to", "that", "when"))
    return "" if is_work or (is_lone_sentence and target not in _PEOPLE) else "the opinion word may describe the story"


def _first_in_list(token: Token) -> Token:
    """Return the first adjective of the list that holds this one, which is the one that the parser attaches."""
    word = compound_head(token)
    for _ in range(8):  # a bound keeps an endless list linear
        if word.dep_ == "conj" or (word.dep_ == "amod" and word.head.pos_ == "ADJ"):
            word = word.head
    return word


def _noun(token: Token) -> str:
    """Return the lemma of the noun that an adjective stands before, or ""."""
    word = _first_in_list(token)
    return word.head.lemma_.lower() if word.dep_ == "amod" and word.head.i > token.i else ""


def _subject(token: Token) -> str:
    """Return the lemma of what a predicate is said of, or ""."""
    word = _first_in_list(token)
    subjects = (child for child in word.head.lefts if child.dep_ in SUBJECTS and word.dep_ == "acomp")
    return next((subject.lemma_.lower() for subject in subjects), "")


def _is_modified(token: Token) -> bool:
    """Tell whether an adjective already has a degree: "very good", "good enough", "quite a good film"."""
    before, end = word_at(token, -1), compound_range(token)[1]
    if before in MODIFIERS or word_at(token, end - token.i) == "enough" or word_at(token, -2) in ("kind", "sort"):
        return True
    if before in ("a", "an") and word_at(token, -2) in ("quite", "rather", "really", "truly"):
        return True
    if before and before not in _OPENERS and token.nbor(-1).pos_ == "ADV":
        return True
    if before == "," and word_at(token, -2).endswith("ly") and token.nbor(-2).pos_ == "ADV":  # "oddly, sadly, dull"
        return token.nbor(-2).head == token
    # In "too long and dull" the adverb covers both words.
    first = token.head if token.dep_ == "conj" else token
    covering = word_at(first, -2 if word_at(first, -1).endswith("ly") else -1)
    return covering in ("too", "so", "as", "more", "most", "less", "how")


def _has_room(token: Token) -> bool:
    """Tell whether the word opens its phrase: "a big very dull film" and "for very good" are not English."""
    head = compound_head(token)
    if head.dep_ not in ("amod", "acomp", "conj", "ROOT", "oprd", "attr", "ccomp"):
        return False
    if token.i and not token.nbor(-1).whitespace_ and not token.nbor(-1).is_space and word_at(token, -1) != "(":
        return False
    if token.is_title and word_at(token, 1) and token.nbor().is_title:
        return False
    if word_at(token, -3) == "as" and word_at(token, -2) == "it":  # "as long as it is dull" compares two degrees
        return False
    if token.is_sent_start or word_at(token, -1) in _OPENERS:
        return True
    before = token.nbor(-1)
    if before.lower_ in _NO_ADVERB_AFTER and (before.lower_ != "of" or head.dep_ != "amod"):
        return False
    if before.lower_ == "the" and (token.lower_ == "perfect" or word_at(token, -3) == "one"):
        return False  # "the perfect gift" and "one of the great films" are superlatives in all but form
    if before.pos_ in (*_DETERMINERS, "ADP"):
        return head.dep_ == "amod"
    return before.pos_ in ("AUX", "VERB") and before.dep_ != "amod"
