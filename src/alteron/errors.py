"""The error that users see, and the phrases that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec

from alteron.masking import mask

_LONGEST_ADDRESS = 254

INVALID_EVIDENCE = 2
"""The exit code of a run that gives no verdict: an error, or an inconclusive result."""


class AlteronError(Exception):
    """Bad input, a broken model or invalid evidence. The message names the cause and the fix."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Fail, with the command that installs `extra`, if any of the modules is missing. Nothing is imported.

    `purpose` starts the message, as in "A Hugging Face data set". Call this before importing an optional library.
    """
    if missing := [name for name in modules if find_spec(name) is None]:
        raise AlteronError(f"{purpose} needs {listing(missing)}. Run: pip install 'alteron[{extra}]'")


def count(number: int, noun: str) -> str:
    """Return a number with its noun, in the plural unless it is 1: "1 pair", "1,200 pairs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[str], most: int = 12) -> str:
    """Return names joined with commas. Those past the first `most` are only counted, as in "a, b and 3 more"."""
    items = list(names)
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """Return a message that `name` is an unknown `kind`, with the nearest valid name and a list of the valid ones."""
    names = sorted(set(valid))
    nearest = get_close_matches(str(name).casefold(), names, n=1, cutoff=0)
    hint = f" Did you mean {nearest[0]!r}? Valid: {listing(names, most=60)}." if nearest else ""
    return f"unknown {kind} {name!r}.{hint}"


def excerpt(value: object, width: int = 80) -> str:
    """Return a value's repr for a message, cut to `width` characters with "..." if it is longer.

    A message may end in a public log, so addresses and long numbers in a text are masked.
    """
    if isinstance(value, str):
        text = repr(mask(value[: width + _LONGEST_ADDRESS]))
    else:
        text = repr(value) if isinstance(value, (int, float)) else mask(repr(value)[: width + _LONGEST_ADDRESS])
    return text if len(text) <= width else text[: width - 3] + "..."
