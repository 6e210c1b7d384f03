"""Kinds of character, any one of which can set off a fault. Capitals are the normal form `case`."""

from typing import NamedTuple

import regex

from alteron.task.inputs import Texts


class Characters(NamedTuple):
    plural: str
    pattern: regex.Pattern[str]

    def are_in(self, texts: Texts) -> bool:
        return any(map(self.pattern.search, texts))

    def taken_out(self, texts: Texts) -> Texts:
        return tuple(self.pattern.sub("", text).strip() for text in texts)


CHARACTERS = {
    "digits": Characters("digits", regex.compile(r"\d")),
    "non-ascii": Characters("characters outside ASCII", regex.compile(r"[^\x00-\x7f]")),
    "punctuation": Characters("punctuation marks", regex.compile(r"\p{P}")),
}
