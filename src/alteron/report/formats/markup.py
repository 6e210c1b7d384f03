"""Users' text as Markdown that GitHub shows as it is, within GitHub's limit on size."""

from collections.abc import Iterable, Sequence

import regex

from alteron.report.wording.highlight import visible

SENTENCE = 1500  # characters
_LIMIT = 60_000  # bytes; GitHub takes 65,536 characters in a comment, and 1 MiB in a job's summary

# GitHub finds mentions, references, links, emoji and formulas even in escaped text, but never in code.
_WORD = regex.compile(r"(?P<before>\(*)(?P<core>[^ ]+?)(?P<after>[),.:;]*)(?![^ ])")
_HARMLESS = regex.compile(r"(?!(?i:gh-\d|www\b)|[0-9a-f]{7})[+-]?[\p{L}\p{M}\p{N}]+([-'.,][\p{L}\p{M}\p{N}]+)*%?")


def escape_markdown(text: str, room: int = SENTENCE) -> str:
    """Return Markdown that shows as `text`, on one line and cut to `room` characters.

    Any word that GitHub could take for markup, a mention, a reference or a link is set as code.
    """

    def escape(word: regex.Match[str]) -> str:
        if _HARMLESS.fullmatch(word["core"]):
            return word[0]
        return word["before"] + code(word["core"]) + word["after"]

    return _WORD.sub(escape, visible(text, room))


def _longest_run(text: str) -> int:
    """Return the length of the longest run of backticks."""
    return max(map(len, regex.findall("`+", text)), default=0)


def code(text: str) -> str:
    """Return the text as inline Markdown code, between more backticks than any run of them inside it."""
    fence = "`" * (1 + _longest_run(text))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def fenced(language: str, lines: Iterable[str]) -> str:
    """Return the lines as a Markdown code block, with a fence so long that no line can close it."""
    body = "\n".join(lines)
    fence = "`" * max(3, 1 + _longest_run(body))
    return f"{fence}{language}\n{body}\n{fence}"


def folded(label: str, body: str) -> str:
    """Return a collapsed `<details>` section that shows `label` and opens to `body`. Neither is escaped."""
    return f"<details><summary>{label}</summary>\n\n{body}\n\n</details>"


def within_limit(blocks: Sequence[str], end: Sequence[str]) -> str:
    """Join the blocks that fit in about 60,000 bytes, and then all of `end`, as paragraphs.

    A block that does not fit is left out whole, and a sentence says so. A smaller one after it may still be kept.
    """
    kept, room = [], _LIMIT - sum(len(block.encode()) for block in end)
    for block in blocks:
        if (size := len(block.encode()) + 2) <= room:
            kept.append(block)
            room -= size
    cut = [] if len(kept) == len(blocks) else ["Some parts were left out, to stay within GitHub's limit."]
    return "\n\n".join([*kept, *cut, *end])
