"""The error that users see, and the phrases that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec

INVALID_EVIDENCE = 2


class AlteronError(Exception):
    """Bad input, a broken model or invalid evidence. The message names the cause and the fix."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Call this before importing an optional library."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise AlteronError(f"{purpose} needs {listing(missing)}. Run: pip install 'alteron[{extra}]'")


def listing(names: Iterable[str], most: int = 12) -> str:
    """Join names with commas, and count those past the first few."""
    items = list(names)
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is not valid, and which valid name is nearest to it."""
    names = sorted(set(valid))
    nearest = get_close_matches(str(name).casefold(), names, n=1, cutoff=0)
    hint = f" Did you mean {nearest[0]!r}? Valid: {listing(names, most=60)}." if nearest else ""
    return f"unknown {kind} {name!r}.{hint}"


def excerpt(value: object, width: int = 80) -> str:
    """Quote a user's value on one short line."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."
