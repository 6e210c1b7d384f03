"""A scanner takes a letter, or two that touch, for something of the same shape."""

from collections.abc import Iterator
from random import Random

from alteron.corpus import Example, Outcome

from .typos import one_typo

_MISREADINGS = [
    pair.split(">")
    for pair in """
        rn>m m>rn cl>d d>cl w>vv h>li h>b b>h e>c c>e u>n n>u t>f f>t g>q y>v i>l l>i l>I l>1 i>1 o>0 s>5
        O>0 I>l I>1 S>5 B>8 Z>2 G>C C>G E>F D>O W>VV
    """.split()
]


def _slips(word: str) -> Iterator[str]:
    for at in range(len(word)):
        for printed, read in _MISREADINGS:
            if word.startswith(printed, at):
                yield word[:at] + read + word[at + len(printed) :]


def transform(example: Example, rng: Random) -> Outcome:
    return one_typo(example, rng, _slips)
