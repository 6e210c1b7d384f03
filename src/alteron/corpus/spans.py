"""Which stretches of a text a relation may edit."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

from alteron.corpus.relation import Edit, Example, Followup, Skip

# Each branch starts at a fixed character or at the start of a run, which keeps the scan linear in the text.
_PROTECTED = regex.compile(
    r"""
      (?<![\w+.-]) (?: [a-z][a-z0-9+.-]*+:// | www\. | mailto: ) [^\s<>]+           # URL
    | (?<![\w.%+-]) [\w.%+-]++ @ [\w-]++ (?:\.[\w-]+)+                               # e-mail address
    | (?<![\w.-]) (?:[\w-]++\.)+ (?:com|org|net|edu|gov|io|co\.uk) \b (?:/[^\s<>]*)? # bare host name
    | (?<!\w) [@\#] \w++ (?!;)                                                       # handle, hashtag
    | <(code|pre|script|style)\b [^<>]*+ > .{0,5000}? </\1>                          # HTML that holds code
    | <!-- .{0,2000}? --> | </?[a-z] [^<>]*+ >                                       # HTML comment, tag
    | &lt; /?[a-z] .{0,500}? &gt;                                                    # escaped HTML tag
    | &[a-z][a-z0-9]*+; | &?\#x?[0-9a-f]++; | \b(?:quot|amp|nbsp);                   # entity, also without its &
    | ``` .{0,5000}? ``` | (?<!`) `[^`\s] [^`\n']*+ `(?!`)                           # code, but not ``quotes''
    | (?<!\w) (?=\w*_) \w++                                                          # snake_case name
    | (?<!\w) (?-i: [a-z]{2,}+ [A-Z] [a-z]{2} \w*+ )                                 # camelCase name
    | (?<![\w.]) (?: [a-z]\w*+ (?:\.[a-z]\w*+)*+ \(\)                               # call
                   | [a-z]\w*+ (?:\.[a-z]\w*+)++ \( [^()\n]{1,200}+ \) )
    | (?<![^\s("']) (?: (?:~|\.\.?)? (?:/[\w.-]++){2,} | [a-z]: (?:\\[\w.-]++)++ )   # path
    | (?<![\w.-]) [\w-]++ \. (?-i:py|js|json|ya?ml|csv|txt|pdf|exe|html?|png|jpg) \b # file name
    | (?<!\S) (?-i: [:;=] [-']? [()DPp/|]++ | <3++ ) (?!\w)                          # emoticon
    | -[lr][rsc]b-                                                                   # Treebank bracket
    """,
    regex.IGNORECASE | regex.VERBOSE | regex.DOTALL,
)
# Digits, combining marks and joiners stay inside the match, so that no edit lands in the middle of such a word.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\u200c\u200d]+(?:['’][\p{L}\p{M}\p{N}]+)*")
# Chinese, Japanese and Thai put no spaces between words, so one can end anywhere.
_IN_WORD = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"
_EDGE = rf"(?!(?<={_IN_WORD})(?:{_IN_WORD}|['’](?![sS]\b){_IN_WORD})|(?<={_IN_WORD}['’]){_IN_WORD})"


@lru_cache(maxsize=8)  # every relation asks about the same text in turn
def _protected(text: str) -> Sequence[tuple[int, int]]:
    return [found.span() for found in _PROTECTED.finditer(text)]


def is_editable(text: str, start: int, end: int) -> bool:
    """Whether the span stays clear of URLs, addresses, handles, markup and code."""
    spans = _protected(text)
    before = bisect_left(spans, (end,))
    return before == 0 or spans[before - 1][1] <= start


@lru_cache(maxsize=8)
def words(text: str) -> Sequence[regex.Match[str]]:
    """The editable words of a text. "don't" is one word, and so is "mp3"."""
    return [word for word in _WORD.finditer(text) if is_editable(text, *word.span())]


def phrase_pattern(phrases: Iterable[str]) -> regex.Pattern[str]:
    """Matches any of the phrases as whole words, in any case, the longest first. "don" does not match in "don't"."""
    choices = "|".join(regex.escape(phrase) for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))
    return regex.compile(f"{_EDGE}(?:{choices}){_EDGE}", regex.IGNORECASE | regex.VERSION1)


def find_phrases(pattern: regex.Pattern[str], text: str) -> list[regex.Match[str]]:
    """The editable matches of any pattern."""
    return [found for found in pattern.finditer(text) if is_editable(text, *found.span())]


def check_protected(example: Example, followup: Followup) -> Skip | None:
    if not all(is_editable(example.texts[edit.part], edit.start, edit.end) for edit in followup.edits):
        return Skip("an edit falls in a URL, address, handle, markup or code")
    for before, after in zip(example.texts, followup.texts, strict=True):
        if before != after and (spans := _protected(before)):
            # A letter put right after a URL or a handle lies outside it, and still makes it another one.
            kept = (found[0] for found in _PROTECTED.finditer(after))
            if not all(before[start:end] in kept for start, end in spans):
                return Skip("an edit runs into a URL, address, handle, markup or code")
    return None


@lru_cache(maxsize=8)
def _inside_characters(text: str) -> frozenset[int]:
    """The offsets that lie within what a reader sees as one character: an emoji, a letter and its accent, CR LF."""
    if text.isascii() and "\r" not in text:
        return frozenset()
    return frozenset(at for found in regex.finditer(r"\X", text) for at in range(found.start() + 1, found.end()))


def check_whole_characters(example: Example, followup: Followup) -> Skip | None:
    if all(_inside_characters(example.texts[edit.part]).isdisjoint((edit.start, edit.end)) for edit in followup.edits):
        return None
    return Skip("an edit splits an emoji or a combining sequence")


def replaced(example: Example, edit: Edit) -> str:
    return example.texts[edit.part][edit.start : edit.end]


def match_case(word: str, like: str) -> str:
    """Write a lower-case `word` in capitals, or with a capital, if `like` is written so."""
    if like.isupper() and len(like) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if like[:1].isupper() else word
