"""Users' text as Markdown that GitHub shows as it is, within GitHub's limit on size."""

from collections.abc import Iterable, Sequence

import regex

from alteron.report.wording.highlight import visible

SENTENCE = 1500  # characters
_LIMIT = 60_000  # bytes; GitHub takes 65,536 characters in a comment, and 1 MiB in a job's summary

# GitHub finds mentions, references, links, emoji and formulas even in escaped text, but never in code.
_WORD = regex.compile(r"(?P<before>\(*)(?P<core>[^ ]+?)(?P<after>[),.:;]*)(?![^ ])")
_HARMLESS = regex.compile(r"(?!(?i:gh-\d|www\b)|[0-9a-f]{7})[+-]?[\p{L}\p{M}\p{N}]+([-'.,][\p{L}\p{M}\p{N}]+)*%?")


def inert(text: str, room: int = SENTENCE) -> str:
    """Markdown that shows as `text`. Any word that could be more than a word is set as code."""

    def word(found: regex.Match[str]) -> str:
        return (
            found[0] if _HARMLESS.fullmatch(found["core"]) else found["before"] + code(found["core"]) + found["after"]
        )

    return _WORD.sub(word, visible(text, room))


def _longest_run(text: str) -> int:
    return max(map(len, regex.findall("`+", text)), default=0)


def code(text: str) -> str:
    fence = "`" * (1 + _longest_run(text))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def fenced(language: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    fence = "`" * max(3, 1 + _longest_run(body))
    return f"{fence}{language}\n{body}\n{fence}"


def folded(label: str, body: str) -> str:
    return f"<details><summary>{label}</summary>\n\n{body}\n\n</details>"


def within_limit(blocks: Sequence[str], end: Sequence[str]) -> str:
    """The blocks that fit, and then `end`."""
    kept, room = [], _LIMIT - sum(len(block.encode()) for block in end)
    for block in blocks:
        if (size := len(block.encode()) + 2) <= room:
            kept.append(block)
            room -= size
    cut = [] if len(kept) == len(blocks) else ["Some parts were left out, to stay within GitHub's limit."]
    return "\n\n".join([*kept, *cut, *end])
