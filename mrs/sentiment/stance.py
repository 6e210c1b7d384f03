"""Where a text's sentences end and which sides they take, without a parse."""

import regex

from alteron.corpus import Example, Skip

from ..wordlists import word_set
from .labels import NEGATIVE, POSITIVE, side_of
from .scope import NEGATORS
from .vocabulary import ADJECTIVES, NOUNS, VERBS

# A lone stop that a word follows, or a line break. An ellipsis, an initial or a title ends no sentence.
_SENTENCE_END = regex.compile(
    r"""(?: (?<! \.\s? | \b\p{Lu} | \b(?i:mr|mrs|ms|dr|st|vs|jr) ) \. | [!?] ) ["'”’)]*+ (?: \s | (?=\p{Lu}\p{Ll}) )
        | \n | <br\s?/?>""",
    regex.VERBOSE,
)
_TOKEN = regex.compile(r"n['’]t|\p{L}+?(?=n['’]t)|\p{L}+(?:-\p{L}+)*|[,;:]", regex.IGNORECASE)
TURNS = word_set("although but however though yet")
_UNSURE = word_set("could except if least only should than unless wish")
# As often as not, these are a preposition or an order: "like him", "please stop".
_NOT_VERDICTS = word_set("like must please value wonder")
_SIDES = {
    **{word: side for word, side in (VERBS | NOUNS | ADJECTIVES).items() if word not in _NOT_VERDICTS},
    **dict.fromkeys(word_set("best enjoyed favorite favourite liked loved recommended worth"), POSITIVE),
    **dict.fromkeys(word_set("avoid disappointed fails hated poor skip sucked sucks wasted worse worst"), NEGATIVE),
}


def sentences(text: str) -> list[str]:
    """Return a text's sentences, split at final punctuation and line breaks, which are left out.

    An ellipsis, an initial or a title ends no sentence. Pieces with no letter or digit are dropped.
    """
    return [piece for piece in _SENTENCE_END.split(text) if any(map(str.isalnum, piece))]


def is_one_sentence(text: str) -> bool:
    """Tell whether a text has at most one sentence, going by its punctuation and line breaks."""
    return len(sentences(text)) <= 1


def stance(sentence: str) -> int:
    """Return the side that all of a sentence's opinion words take, where a negated one takes the other side.

    Return 0 if it has none, is mixed, turns ("but") or sets a condition ("if").
    """
    sides, negated = set(), False
    for index, written in enumerate(_TOKEN.findall(sentence)):
        if index and written.istitle():  # a name or a title
            continue
        word = written.lower()
        if word in TURNS or word in _UNSURE:
            return 0
        if word in NEGATORS or not word[0].isalpha():
            negated = word in NEGATORS
        elif side := _SIDES.get(word):
            sides.add(-side if negated else side)
    return sides.pop() if len(sides) == 1 else 0


def overall_side(example: Example) -> int:
    """Return the side that the label names or, failing that, the only side that the text's sentences take, or 0."""
    side = side_of(example.label)
    if not isinstance(side, Skip):
        return side
    sides = {stance(sentence) for sentence in sentences(example.text)} - {0}
    return sides.pop() if len(sides) == 1 else 0
