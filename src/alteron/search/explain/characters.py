"""Kinds of character, any one of which can set off a fault. Capitals are the normal form `case`."""

from typing import NamedTuple

import regex

from alteron.task.inputs import Texts


class CharacterKind(NamedTuple):
    """One kind of character, such as digits: its name in a sentence, and a pattern that matches one."""

    plural: str
    pattern: regex.Pattern[str]

    def are_in(self, texts: Texts) -> bool:
        """Tell whether any of an input's texts holds a character of this kind."""
        return any(map(self.pattern.search, texts))

    def taken_out(self, texts: Texts) -> Texts:
        """Return an input without any character of this kind, and without outer spaces."""
        return tuple(self.pattern.sub("", text).strip() for text in texts)


CHARACTER_KINDS = {
    "digits": CharacterKind("digits", regex.compile(r"\d")),
    "non-ascii": CharacterKind("characters outside ASCII", regex.compile(r"[^\x00-\x7f]")),
    "punctuation": CharacterKind("punctuation marks", regex.compile(r"\p{P}")),
}
