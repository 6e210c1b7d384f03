"""An edit that can be made to any text. The search's probes are such edits, and a registry can declare one."""

import html
import re
import unicodedata
from collections.abc import Callable
from typing import Literal, Self
from urllib.parse import quote

from pydantic import model_validator

from alteron.config.schema import Section
from alteron.errors import unknown
from alteron.relations.interface import Edit
from alteron.task.inputs import Texts

ORIGINAL = "{text}"

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_CHUNK = re.compile(r"\S+")
_SMALL, _CAPITALS = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_SPLITTABLE = 4  # letters


def _translation(old: str, new: str) -> Callable[[str], str]:
    table = str.maketrans(old, new)
    return lambda chunk: chunk.translate(table)


def _alphabet(capital_a: int, small_a: int) -> Callable[[str], str]:
    """Return a function that writes letters in another Unicode block, given the code points of its A and its a."""
    letters = [chr(first + at) for first in (capital_a, small_a) for at in range(len(_SMALL))]
    return _translation(_CAPITALS + _SMALL, "".join(letters))


def _ligatures(chunk: str) -> str:
    for letters, ligature in ("ff", "ﬀ"), ("fi", "ﬁ"), ("fl", "ﬂ"), ("st", "ﬆ"):
        chunk = chunk.replace(letters, ligature)
    return chunk


_accented = _translation("aeiouAEIOU", "áéíóúÁÉÍÓÚ")

REWRITES: dict[str, Callable[[str], str]] = {
    "upper-case": str.upper,
    "lower-case": str.lower,
    "title-case": lambda chunk: chunk[:1].upper() + chunk[1:],
    "mixed-case": lambda chunk: "".join(char.upper() if at % 2 else char for at, char in enumerate(chunk)),
    "accents": _accented,
    "one-accent": lambda chunk: re.sub("[aeiou]", lambda found: _accented(found[0]), chunk, count=1),
    "umlauts": _translation("aouAOU", "äöüÄÖÜ"),
    "combining-accents": lambda chunk: unicodedata.normalize("NFD", _accented(chunk)),
    "decomposed": lambda chunk: unicodedata.normalize("NFD", chunk),
    "full-width": _alphabet(0xFF21, 0xFF41),
    "bold-letters": _alphabet(0x1D5D4, 0x1D5EE),
    "ligatures": _ligatures,
    "lookalikes": _translation("aeo", "\u0430\u0435\u043e"),
    "curly-quotes": _translation("'\"", "’”"),
    "no-apostrophes": lambda chunk: re.sub("['’]", "", chunk),
    "no-punctuation": lambda chunk: re.sub(r"[.,;:!?]+$", "", chunk),
    "html-escaped": html.escape,
    "letter-entities": lambda chunk: re.sub("[aeiou]", lambda found: f"&#{ord(found[0])};", chunk, count=1),
    "percent-encoded": lambda chunk: quote(chunk, safe="", errors="surrogatepass"),
    "stretched": lambda chunk: re.sub(r"(?<=\w)[aeiou]", lambda found: found[0] * 4, chunk, count=1),
    "stretched-ends": lambda chunk: re.sub(r"(?<=\w{3})[a-z]\b", lambda found: found[0] * 4, chunk, count=1),
}
"""Ways to write the same words differently, by name. Each takes one run of characters between spaces."""


class ProbeEdit(Section):
    """An edit for any text: either `write` at a place, or a `rewrite` of every word."""

    write: str = ""
    """What to write, with {text} for what was there: "{text} (sent from my phone)"."""
    at: Literal["text", "middle", "words", "spaces", "inside-words"] = "text"
    """The whole text, its middle word, each word, each space, or the middle of each longer word."""
    rewrite: str = ""
    part: Literal[0, 1] | None = None
    """For a pair of texts, the one to edit. None edits both."""

    @model_validator(mode="after")
    def _has_one_action(self) -> Self:
        if bool(self.write) == bool(self.rewrite):
            raise ValueError("give either `write` or `rewrite`.")
        if self.rewrite and self.rewrite not in REWRITES:
            raise ValueError(unknown("rewrite", self.rewrite, REWRITES))
        if self.write and self.at in ("text", "middle", "words") and ORIGINAL not in self.write:
            raise ValueError(f"`write` needs {ORIGINAL}, to say where the original goes.")
        return self

    @property
    def n_words(self) -> int:
        """How many different words of two letters or more it writes."""
        return len({word for word in _WORD.findall(self.write.replace(ORIGINAL, " ")) if len(word) > 1})

    def edits(self, texts: Texts) -> list[Edit]:
        """Return the edits that this makes to an input. There are none if it would change nothing."""
        chosen = [(part, text) for part, text in enumerate(texts) if self.part in (None, part)]
        return [Edit(start, end, new, part) for part, text in chosen for start, end, new in self._replacements(text)]

    def _replacements(self, text: str) -> list[tuple[int, int, str]]:
        """Return the start, the end and the new characters of each change to one text."""
        if self.rewrite:
            rewritten = ((found, REWRITES[self.rewrite](found[0])) for found in _CHUNK.finditer(text))
            return [(*found.span(), new) for found, new in rewritten if new != found[0]]
        before, keeps_original, after = self.write.partition(ORIGINAL)
        changes = []
        for start, end in self._places(text):
            changes += [(start, start, before), (end, end, after)] if keeps_original else [(start, end, before)]
        return [change for change in changes if change[2]]

    def _places(self, text: str) -> list[tuple[int, int]]:
        """Return the spans that `at` stands for."""
        if self.at == "text":
            return [(0, len(text))]
        if self.at == "spaces":
            return [found.span() for found in re.finditer(" ", text)]
        if self.at == "middle":
            chunks = [found.span() for found in _CHUNK.finditer(text)]
            return chunks[len(chunks) // 2 :][:1]
        words = [found.span() for found in _WORD.finditer(text)]
        if self.at == "words":
            return words
        return [((start + end) // 2,) * 2 for start, end in words if end - start >= _SPLITTABLE]
