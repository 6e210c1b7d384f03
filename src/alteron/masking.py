"""Hiding e-mail addresses and long numbers in users' texts. A model's own interpreter imports this too."""

import re

MASK = "•"

# The limits on length keep the time linear in a text of any size.
_NAME, _HOST = r"[\w.%+'-]{1,64}", r"[\w-]{1,63}"
_ADDRESS = rf"{_NAME}(?: ?[@＠] ?|%40){_HOST}(?:(?:[.．]| \. ){_HOST}){{1,8}}|{_NAME}[@＠]{_HOST}"
_NUMBER = r"\d(?:[\s()./_\-‐-―\u200b]{0,5}\d){6,}"
_PRIVATE = re.compile(f"{_ADDRESS}|{_NUMBER}")
_HAS_EITHER = re.compile(r"[@＠\d]")
_TELLING = re.compile(r"[^\s@.\-]")


def private_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and the end of each e-mail address, and of each number that has seven digits or more."""
    return [found.span() for found in _PRIVATE.finditer(text)] if _HAS_EITHER.search(text) else []


def blank(text: str) -> str:
    """Return the text with a dot for each character but spaces, "@", "." and "-", which show what kind it was."""
    return _TELLING.sub(MASK, text)


def mask(text: str) -> str:
    """Return the text with its addresses and long numbers blanked. Its length stays, and so do offsets into it."""
    return _PRIVATE.sub(lambda found: blank(found[0]), text) if _HAS_EITHER.search(text) else text
