"""Turn the final full stop into "!". The opinion must not read as weaker."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.relations.spans import is_editable
from alteron.task.labels import is_neutral

from ..wordlists import read_words
from .labels import NEUTRAL_LABEL
from .stance import overall_side, sentences, stance

# (?r) matches backwards from the end, so the length of the text does not matter.
_ENDING = regex.compile(r"""(?r)(?P<word>[\w.'’]*)(?P<gap>\s*)(?P<mark>[.!])[\s"'”’»›)\]}]*""")
_QUOTE = regex.compile(r"""["'”’»›]""")
_INITIAL = regex.compile(r"\p{L}\p{M}*")
_DOTTED = regex.compile(r"\.\p{L}")
_LONGEST_VERDICT = 20  # words; in a longer sentence, an opinion word is often an aside
_ABBREVIATIONS = frozenset(read_words(__file__, "abbreviations"))


def transform(example: Example, rng: Random) -> Outcome:
    """Return the edit that turns the text's final full stop into "!", or a `Skip`.

    Skip a neutral label, a stop that belongs to an ellipsis, abbreviation, URL or quotation, and a text of several
    sentences whose last one does not clearly agree with the label.
    """
    if is_neutral(example.label):
        return NEUTRAL_LABEL
    ending = _ENDING.match(example.text)
    if not ending or ending["mark"] != ".":
        return Skip("no final full stop")
    start, end = ending.span("mark")
    before = example.text[:start].rstrip()
    word = "" if ending["gap"] else ending["word"]
    if before.endswith((".", "…")):
        return Skip("ends in an ellipsis")
    if before.endswith(("!", "?", ",", ";", ":")) or not any(map(str.isalnum, before)):
        return Skip("the full stop ends no statement")
    if not is_editable(example.text, start - 1, end) and not before.endswith(">") and not ending["gap"]:
        return Skip("ends in a URL, address, handle or code")
    if word.lower() in _ABBREVIATIONS or _INITIAL.fullmatch(word) or _DOTTED.search(word):
        return Skip("ends in an abbreviation or initial")
    if _QUOTE.search(example.text, end):
        return Skip("the full stop is inside a quotation or title")
    if not _ends_on_its_verdict(example):
        return Skip("the last sentence does not clearly agree with the label")
    return [Edit(start, end, "!")]


def _ends_on_its_verdict(example: Example) -> bool:
    """Tell whether the text is one sentence, or ends in a short one that takes the text's side.

    The label vouches for a lone sentence. A longer review may end on a concession, or on a mere fact.
    """
    parts = sentences(example.text)
    if len(parts) <= 1:
        return True
    if len(parts[-1].split()) > _LONGEST_VERDICT:
        return False
    side = overall_side(example)
    return side != 0 and stance(parts[-1]) == side


def validate(example: Example, followup: Followup) -> Skip | None:
    """Return a `Skip` unless the only change is "!" for a lone full stop that ends the text. None accepts it."""
    head, mark, tail = followup.text.rpartition("!")
    if not mark or f"{head}.{tail}" != example.text:
        return Skip("more changed than one full stop")
    if head.endswith(".") or any(character.isalnum() or character == "." for character in tail):
        return Skip("the full stop did not end the text")
    return None
