"""Finding proper names by their capitals, and telling whether one can be replaced on its own.

The entity recogniser misses many names and misplaces the ends of others, so it serves only as a second opinion.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import regex

from alteron.corpus import Example
from alteron.lean import import_lean
from alteron.relations.spans import words

from ..wordlists import read_words, word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

ATTEMPTS = 8
"""Checking a name reads the whole example, so only this many are tried."""

_CONTEXT = 200  # characters
_FUNCTION_WORDS = frozenset(read_words(__file__, "function_words"))
_ABBREVIATIONS = word_set("mr mrs ms dr st prof sen rep gov gen lt col sgt capt rev mt ft")
_POSSESSIVE = regex.compile(r"['’][sS]$")
_SENTENCE_BEFORE = regex.compile(r"(?r)(?:(?!(?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|St))[.!?]\s)[^>\n])*")
_SENTENCE_AFTER = regex.compile(r"(?:(?!(?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|St))[.!?]\s)[^<\n])*(?:[.!?] ['’])?")
_OPEN_QUOTE = regex.compile(r"""(?r)(?:`+ ?|(?<!\w)["“‘'*](?! ))(?:[\w,:&.-]+(?: ?['’]s)? ){0,6}""")
_CLOSE_QUOTE = regex.compile(r"""(?: ?['’]s)?(?:[,:]? [\w&-]+){0,6} ?[,.!?]? ?["”’'*](?!\w)""")
_JOINERS = r"(?:of|the|and the|of the|in the|for the|to the|on the|vs\.?|de|del|da|di|du|la|le|van|von|der|bin|al|&)"
_JOINED_BEFORE = regex.compile(rf"(?r)(?:\b\p{{Lu}}[\w']* {_JOINERS} |\w[-/&]|[#\d] ?|\bO['’] |\b\p{{Lu}}\w* ?['’]s )")
_JOINED_AFTER = regex.compile(
    rf""" (?:{_JOINERS}|\)) \p{{Lu}}|[-/&]\w|:? \d| ?\( ?\d{{4}}|,? [JS]r\b| ?['’]s?:?\s+["'`“ ]*\p{{Lu}}"""
    r"| and \p{Lu}\w+ ?['’]s"
)
_BARE_APOSTROPHE = regex.compile(r"(?<=[sS]) ?['’](?!\w)")


class Word(NamedTuple):
    """One word without its possessive ending, with the index of its text and its offsets there."""

    text: str
    part: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Name:
    """A run of capitalised words, and the rest of its sentence on either side."""

    words: tuple[Word, ...]
    before: str
    after: str

    @property
    def text(self) -> str:
        """The name's words, joined by single spaces."""
        return " ".join(word.text for word in self.words)

    @property
    def part(self) -> int:
        """The index of the text that holds the name."""
        return self.words[0].part

    def token(self, example: Example) -> Token:
        """Return the spaCy token at the end of the name's last word, or the text's first token if there is none."""
        last = self.words[-1]
        span = example.docs[last.part].char_span(last.start, last.end, alignment_mode="expand")
        return span[-1] if span else example.docs[last.part][0]


@lru_cache(maxsize=2)
def plain_words(texts: tuple[str, ...]) -> Sequence[Word]:
    """Return the editable words of all the texts, in order, each without its possessive ending."""
    stems = ((part, word, _POSSESSIVE.sub("", word[0])) for part, text in enumerate(texts) for word in words(text))
    return [Word(stem, part, word.start(), word.start() + len(stem)) for part, word, stem in stems]


@lru_cache(maxsize=2)
def find_names(texts: tuple[str, ...]) -> Sequence[Name]:
    """Return each run of capitalised words in the texts as a `Name`.

    "I" is no name, and nor is a function word such as "The" that opens a sentence.
    """
    names = []
    for run in _runs(texts):
        text = texts[run[0].part]
        if run[0].text.lower() in _FUNCTION_WORDS and not any(map(str.isalnum, _before(text, run[0].start))):
            del run[0]  # it owes its capital to the start of the sentence
        if run:
            after = _SENTENCE_AFTER.match(text, run[-1].end, run[-1].end + _CONTEXT)
            names.append(Name(tuple(run), _before(text, run[0].start), after[0] if after else ""))
    return names


def _before(text: str, start: int) -> str:
    """Return the part of a sentence that comes before `text[start]`."""
    found = _SENTENCE_BEFORE.match(text, max(0, start - _CONTEXT), start)
    return found[0] if found else ""


def _runs(texts: tuple[str, ...]) -> Iterator[list[Word]]:
    """Yield each run of neighbouring capitalised words."""
    run: list[Word] = []
    for word in plain_words(texts):
        if not word.text[:1].isupper() or regex.fullmatch(r"I(?:['’]\w+)?", word.text):
            continue
        if run and not _continues(run[-1], word, texts[word.part]):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _continues(last: Word, word: Word, text: str) -> bool:
    """Tell whether only spaces, or the stop of an initial or an abbreviation, lie between two words."""
    gaps = (" ", "  ", ". ", ".") if len(last.text) == 1 or last.text.lower() in _ABBREVIATIONS else (" ", "  ")
    return last.part == word.part and text[last.end : word.start] in gaps


def stands_alone(name: Name) -> bool:
    """Tell whether a name is neither quoted, as titles are, nor part of a longer one: "Lawrence of Arabia".

    A name that ends in "s" before a bare apostrophe fails too, since another name would need "'s".
    """
    quoted = _OPEN_QUOTE.match(name.before) and _CLOSE_QUOTE.match(name.after)
    joined = _JOINED_BEFORE.match(name.before) or _JOINED_AFTER.match(name.after)
    return not (quoted or joined or _BARE_APOSTROPHE.match(name.text[-1] + name.after, 1))


@lru_cache(maxsize=4096)
def is_ordinary(word: str) -> bool:
    """Tell whether a word is a common English word, whether or not it is also a name.

    The spelling dictionary cannot tell, because it lists names.
    """
    from lemminflect import getAllLemmas

    return word.lower() in _FUNCTION_WORDS or bool(getAllLemmas(word.lower()))


def is_echoed(spellings: Sequence[str], others: Sequence[Word]) -> bool:
    """Tell whether one of `others` may be one of a name's `spellings`, even misspelt, shortened or with an ending."""
    lowered = [spelling.lower() for spelling in spellings]
    for other in dict.fromkeys(word.text for word in others):
        low = other.lower()
        if low in lowered:
            return True
        if any(_resembles(name, low) for name in lowered):
            is_common = low in _FUNCTION_WORDS or (other.islower() and is_ordinary(low))
            if not is_common:
                return True
    return False


def _resembles(name: str, word: str) -> bool:
    """Tell whether two words start alike, one holds the other, or they differ by a slip or two."""
    if len(word) < 3:
        return False
    stem = min(4, len(name), len(word))
    if name[:stem] == word[:stem] or (len(name) > 3 and name in word) or (len(word) > 3 and word in name):
        return True
    slips = 1 if len(name) < 6 else 2
    if abs(len(name) - len(word)) > slips or len(set(name) ^ set(word)) > 2 * slips:
        return False
    return bool(import_lean("nltk").edit_distance(name, word, transpositions=True) <= slips)
