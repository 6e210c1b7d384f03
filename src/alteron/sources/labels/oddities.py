"""Warnings on classes that are probably slips."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

TYPO_SIMILARITY = 0.87  # takes in postive for positive, but not label_1 for label_2

_PERHAPS_NO_LABEL = ("na", "n/a", "null", "none", "<na>", "\\n", "?", "-1,0")
_MARKS = re.compile(r"""[\s_.,;:!'"]|(?<=\w)-(?=\w)""")
_RARE = 3  # a slip is at least this many times rarer than the right spelling
_MOST_COMPARED = 300


def odd_labels(sizes: Counter[str]) -> Iterator[str]:
    """Yield a warning for each class that may mean "unlabelled", or be another spelling of a commoner one."""
    by_letters: dict[str, str] = {}
    for label in sorted(sizes, key=lambda label: (-sizes[label], len(label), label)):
        if label in _PERHAPS_NO_LABEL:
            yield f'The label {label!r} counts as a class. If it means "unlabelled", pass --labels {label}=-'
        usual = by_letters.setdefault(
            _MARKS.sub("", label) if re.search(r"[^\W\d]", label) else label.rstrip("."), label
        )
        if usual == label and len(sizes) <= _MOST_COMPARED:
            usual = _misspelt(label, sizes) or label
        if usual != label:
            fix = f"To join them, pass --labels {shlex.quote(f'{label}={usual}')}"
            yield f"The labels {label!r} and {usual!r} count as two classes. {fix}"


def _misspelt(label: str, sizes: Mapping[str, int]) -> str | None:
    """Return a far commoner label that is spelt almost alike, apart from one that differs in a number or a prefix."""
    common = [
        other
        for other, size in sizes.items()
        if size > (1 if sizes[label] == 1 else _RARE * sizes[label])
        and re.findall(r"\d+", other) == re.findall(r"\d+", label)
        and not (label.endswith(other) or other.endswith(label))  # irrelevant is no slip for relevant
    ]
    return next(iter(get_close_matches(label, common, n=1, cutoff=TYPO_SIMILARITY)), None)
