"""Marks that say nothing: a missing full stop, an optional comma, a comma struck twice.

Never "?", "!", an ellipsis or quotes, which can add doubt, feeling or sarcasm.
"""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import find_phrases, is_editable, words

from ...addition import is_tokenised
from ...wordlists import read_words, word_set
from ..sites import at_most, one_way

# A conjunction and its subject. The subject shows the language too: "but" is also French, and "mais" Portuguese.
_NEW_CLAUSE = regex.compile(
    r"""
    (?= \ (?: (?:but|although|whereas) \ (?:I|you|he|she|it|we|they|there|this|the)
            | and \ (?:he|she|we|they|it\ (?:is|was)|there\ (?:is|are|was|were))
            | while \ (?:another|others|an?)
            | mais \ (?:je|il|elle|nous|ils|elles|le|la|les) | sondern | pero | но | लेकिन ) [\ '’] )
    (?<=[\p{L}\p{M}])
    (?<! \b(?i:and|but|or|so|even|he|she|a|worth|uh|um) )
    (?<! \b(?i:no|all|none|else|(?:no|any|every)(?:thing|one|body|where)) \b [^.,;!?]{0,40} )  # "no one but the cook"
    """,
    regex.VERBOSE,
)
_COMMA = regex.compile(r"(?<=\p{L}[\p{L}\p{M}] ?)(?:[,،](?= \p{L})|，(?=\p{L}))")
_LAST_WORD = regex.compile(r"(?r)(?<![^\s，、-])(?![xX][dD]\b)\p{L}[\p{L}\p{M}'’]+")  # not ":P", "xD" or "U.S"
_STOPS = {
    ".": regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Hangul}]"),
    "。": regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]"),
    "।": regex.compile(r"\p{Devanagari}"),
}
# A longer text with no stop was probably cut off.
_MOST_WORDS = 16
_NOT_LAST = frozenset(read_words(__file__, "not_last"))
# A full stop would turn a question that lacks its mark into a statement.
_QUESTIONS_KNOWN = word_set("en fr de ru tr ar hi zh ja ko")
_ASKING = regex.compile(
    r"""
      ^\W*+ (?:who|what|when|where|why|how|which|is|are|was|were|do|does|did|can|could|will|would|should|has|have) \b
    | \b (?:is|are|was|were|do|does|did|can|could|will|would|should|has|have) (?:\ ?n't)?
      \ (?:I|you|he|she|it|we|they|there) \b
    | ^\W*+ (?: qui|que|quel(?:le)?s?|où|quand|comment|combien|pourquoi | wer|wo|wann|wie|warum|wieso|welche[mnrs]?|ist
              | sind|hat|haben|kann|können|gibt | кто|что|где|когда|как|почему|зачем|сколько ) \b
    | \b (?: est-ce|\w++-(?:tu|ils?|elles?|on|vous) | ли | m[ıiuü](?:s[ıiuü]n(?:[ıiuü]z)?)?|ne|neden|nerede|nasıl
           | هل|لماذا|كيف|أين|متى|ماذا | क्या|क्यों|कब|कहाँ|कैसे|कौन | 왜|언제|어디|어떻게 ) \b
    | [¿吗呢] | 什么|怎么|哪 | (?:か|까|나요|가요) \s*+$
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


def final_stop(text: str, part: int) -> list[Edit]:
    """Return an edit that ends a short statement with its script's full stop. Empty if it should not get one."""
    found, end = words(text), len(text.rstrip())
    if not 0 < len(found) <= _MOST_WORDS or not _LAST_WORD.match(text, 0, end):
        return []
    if "\n" in text.strip():  # the last line may be a signature, or an item of a list
        return []
    if found[-1].end() != end or found[-1][0].lower() in _NOT_LAST or _ASKING.search(text):
        return []
    space = " " if is_tokenised(text) else ""
    return [Edit(end, end, space + stop, part) for stop, script in _STOPS.items() if script.match(text, end - 1)]


def transform(example: Example, rng: Random) -> Outcome:
    """Return one variant, at random: "final-stop", "commas" before new clauses, or one "doubled-comma"."""
    stops, commas, doubled = [], [], []
    for part, text in enumerate(example.texts):
        space = " " if is_tokenised(text) else ""
        if example.language in _QUESTIONS_KNOWN:
            stops += final_stop(text, part)
        commas += [
            Edit(*site.span(), space + ",", part)
            for site in _NEW_CLAUSE.finditer(text)
            if is_editable(text, site.start() - 1, site.end())
        ]
        doubled += [Edit(*comma.span(), comma[0] + space + comma[0], part) for comma in find_phrases(_COMMA, text)]
    ways = {"final-stop": stops, "commas": commas, "doubled-comma": at_most(1, doubled, rng)}
    return one_way(ways, rng) or Skip("no place for a full stop or a comma")
