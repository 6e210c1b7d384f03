"""Finding sources that are near-duplicates, such as one message with forty ticket numbers, so that they count once."""

import re
from collections.abc import Hashable, Sequence
from heapq import nsmallest
from itertools import combinations, pairwise
from zlib import crc32

from alteron.config.policy import MIN_MATCHED
from alteron.sources.source import Source

# Links, e-mail addresses, handles, and anything with a digit in it: what differs between copies of a template.
_PARTICULAR = re.compile(r"(?<![\w-])(?:(?:https?://|www\.)\S+|[a-z.+-]*+@[\w.-]+|(?=[a-z_-]*+\d)[a-z\d_-]+)")
_WORD = re.compile(r"\w+|[^\w\x00-\x7f\s]")  # an emoji counts as a word
_LONG = 20  # words, from which texts need only be much alike
_SKETCH, _SHARED = 20, 16  # of the pairs of neighbouring words, how many are compared and how many must agree


def first_of_each(sources: Sequence[Source]) -> list[bool]:
    """Return, for each source, whether it is not a near-duplicate of an earlier one.

    Near-duplicates have one label, and the same words apart from case, punctuation, numbers, links and handles. Texts
    of 20 words or more need only share four in five of their pairs of neighbouring words.

    In data that is all made from a few templates, the numbers are what the texts have to say, so none is a duplicate.
    """
    seen: set[Hashable] = set()
    sketches: dict[Hashable, list[int]] = {}
    firsts = []
    for source in sources:
        words, rest = _words(source.text), (source.label, *_words(source.text_pair))
        key = (rest, " ".join(words) or source.text)
        is_first = key not in seen
        seen.add(key)
        if is_first and len(words) >= _LONG:
            # The smallest hashes are a sample of the pairs that is much the same for texts that are much the same.
            sketch = nsmallest(_SKETCH, {crc32(f"{first} {second}".encode()) for first, second in pairwise(words)})
            buckets = [(rest, pair) for pair in combinations(sketch[:4], 2)]
            is_first = all(len(set(sketch).intersection(sketches.get(each, ()))) < _SHARED for each in buckets)
            for bucket in buckets if is_first else ():
                sketches.setdefault(bucket, sketch)
        firsts.append(is_first)
    few_templates = sum(firsts) < max(MIN_MATCHED, 2 * len({source.label for source in sources}))
    return [True] * len(firsts) if few_templates else firsts


def _words(text: str) -> list[str]:
    return _WORD.findall(_PARTICULAR.sub(" ", text.casefold()))
