"""One typo in one word, which makes no other word and leaves no doubt about the word that was meant."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from string import ascii_lowercase

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.corpus.spans import words

from ..dictionary import frequency, is_listed, reads_as_word
from .capitals import may_be_name
from .us_uk_lexicon import TO_US

_LENGTHS = range(4, 31)  # a reader cannot recover a shorter word from its typo
_LEAD = 4  # how many times more common than any other reading the intended word has to be


def _one_edit_away(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        left, right = word[:at], word[at:]
        yield left + right[1:]
        yield left + right[1:2] + right[:1] + right[2:]
        for letter in ascii_lowercase + "'":
            yield left + letter + right
            yield left + letter + right[1:]


def _is_recoverable(word: str, typo: str) -> bool:
    """Whether the typo points back to the word. "hoter" could be "hotel" or "hotter"."""
    if reads_as_word(typo) or typo in TO_US:  # the dictionary is American, and lacks "centre"
        return False
    if typo.endswith(("er", "ers")) and is_listed(typo.removesuffix("s").removesuffix("er")):
        return False  # any verb makes a noun in -er, listed or not
    limit = frequency(word) / _LEAD
    return all(frequency(other) <= limit or other == word for other in _one_edit_away(typo))


def _sites(text: str) -> list[tuple[int, int]]:
    """A reader cannot correct a name, an acronym or jargon, since any spelling of one could be right."""
    shouted = text.isupper()
    return [
        word.span()
        for word in words(text)
        if len(word[0]) in _LENGTHS and word[0].isascii() and word[0].isalpha() and is_listed(word[0])
        if shouted or not may_be_name(text, *word.span())
    ]


def one_typo(example: Example, rng: Random, slips: Callable[[str], Iterable[str]]) -> Outcome:
    """Choose a word, and one of the ways in which `slips` gets it wrong."""
    sites = [(part, start, end) for part, text in enumerate(example.texts) for start, end in _sites(text)]
    if not sites:
        return Skip("no ordinary word of four or more plain letters")
    rng.shuffle(sites)
    # The first word of a sentence may be a name that is also a word, such as "Apple", so it is the last resort.
    sites.sort(key=lambda site: example.texts[site[0]][site[1]].isupper())
    tried = set()
    for part, start, end in sites:
        word = example.texts[part][start:end]
        if word in tried:
            continue
        tried.add(word)
        typos = list(slips(word))
        rng.shuffle(typos)
        for typo in typos:
            if _is_recoverable(word.lower(), typo.lower()):
                return [Edit(start, end, typo, part)]
    return Skip("no slip leaves a word that is wrong and still clear")
