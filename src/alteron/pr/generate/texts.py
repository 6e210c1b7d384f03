"""Variations of a text that has structure, such as code, markup or the rows of a data file."""

import re
from collections.abc import Iterator, Sequence
from random import Random

TOKEN = re.compile(r"\w+|[^\w\s]")

# What can often stand in for another of its kind: a quotation, a group in brackets, a number or a word.
_PART = re.compile(r"""(?=("[^"\n]*"|'[^'\n]*'|\([^()\n]*\)|\[[^][\n]*\]|\{[^{}\n]*\}|(?<![\w.])-?[\w.]+))""")
_EDGES = "0", "-1", "1.5", "1e999", "None", "''", "()", "[]", "{}", "x", "É", "*"
_OF_PEOPLE = "https://example.com/a?b=1", "@name", "#1", "3,000.50", "don't", "e-mail", "café", "🙂", "<b>", "\t", "!?"
_FEWEST, _MOST = 3, 16  # variations of each kind


def variations(text: str, sources: Sequence[str], random: Random) -> Iterator[tuple[str, str]]:
    """Yield a text with one of its parts, tokens or lines changed, each with a name for what was done.

    What is put in comes from `sources`, or is a value on an edge. A longer text has more variations.
    """
    tokens, lines = [each.span() for each in TOKEN.finditer(text)], text.splitlines(keepends=True)
    if len(tokens) < 2:
        return
    parts = [each.span(1) for each in _PART.finditer(text)] or tokens
    other_parts = [part for source in sources for part in _PART.findall(source)] or _EDGES
    other_tokens = [token for source in (text, *sources) for token in TOKEN.findall(source)]
    other_lines = [line.strip() for source in sources for line in source.splitlines() if line.strip()]

    def put(span: tuple[int, int], new: str) -> str:
        return text[: span[0]] + new + text[span[1] :]

    for _ in range(min(_MOST, _FEWEST + len(tokens) // 4)):
        yield put(random.choice(parts), random.choice(other_parts)), "a part from another text"
        yield put(random.choice(parts), random.choice(_EDGES)), "a part on an edge"
        yield put(random.choice(tokens), random.choice(["", random.choice(other_tokens)])), "another token"
        at = random.choice(tokens)[1]
        yield (
            put((at, at), random.choice([f" {random.choice(_OF_PEOPLE)}", random.choice(other_tokens)])),
            "a token added",
        )
        if len(lines) > 1:
            at = random.randrange(len(lines))
            indent = lines[at][: len(lines[at]) - len(lines[at].lstrip(" \t"))]
            new = random.choice(["", lines[at] * 2, f"{indent}{random.choice(other_lines or [''])}\n{lines[at]}"])
            yield "".join([*lines[:at], new, *lines[at + 1 :]]), "other lines"
