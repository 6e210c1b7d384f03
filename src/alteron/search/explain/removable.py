"""What can be taken out of a pair without spoiling its relation: groups of edits, and stretches of text."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import regex

from alteron.relations.interface import Edit
from alteron.relations.protected import UNSPACED
from alteron.search.explain.normal_forms import without_accents
from alteron.search.trial import Trial

_REVERSING = ("label-flips", "entailment-reversed")
_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*\s*|[^\s{UNSPACED}]+\s*")
_CLAUSE = regex.compile(r"\S.*?(?:[.!?,;:]\s+|[。！？，]\s*|\Z)", regex.DOTALL)
_SENTENCE = regex.compile(r"\S.*?(?:(?<!\b\p{Lu}\p{Ll}{0,2})[.!?]\s+|[。！？]\s*|\Z)", regex.DOTALL)
_NEGATOR = regex.compile(r"(?i)\b(?:no|not|never|nor|neither|nothing|none|cannot|without|hardly)\b|n['’]t\b")


class Stretch(NamedTuple):
    """A run of characters in a trial's first text, from `start` up to `end`."""

    start: int
    end: int


def edit_groups(trial: Trial, about_people: bool) -> list[tuple[Edit, ...]]:
    """Return a trial's edits in groups, each of which makes sense without the others.

    Respellings stand alone, and other edits are grouped by the word that they replace. All stay together under a
    fairness relation (`about_people`), where the label must reverse, or where they depend on each other.
    """
    if about_people or trial.expectation in _REVERSING:
        return [trial.edits]
    replaced = {edit: trial.source[edit.part][edit.start : edit.end] for edit in trial.edits}
    if all(_is_respelling(old, edit.replacement) for edit, old in replaced.items()):
        return [(edit,) for edit in trial.edits]
    # Premise and hypothesis must speak of the same things, and "a" becomes "an" only for its neighbour's sake.
    if len(trial.source) > 1 or any(not trial.source[0][a.end : b.start].strip() for a, b in pairwise(trial.edits)):
        return [trial.edits]
    groups: dict[str, tuple[Edit, ...]] = {}
    for edit, old in replaced.items():
        groups[old.casefold()] = (*groups.get(old.casefold(), ()), edit)
    return list(groups.values())


def _is_respelling(old: str, new: str) -> bool:
    """Tell whether a reader still sees the same word: only case, spacing, marks or a letter's slip differ."""
    before, after = (regex.sub(r"[\W_]", "", without_accents(text).casefold()) for text in (old, new))
    if before.isdigit() and after.isdigit():
        return before == after
    return sorted(before) == sorted(after) or len(before) + len(after) <= 3


def removable_stretches(trial: Trial) -> list[Stretch]:
    """Return the stretches of a trial's first text that can be removed without spoiling its relation.

    They are whole sentences of a premise, whole clauses of a text whose label must flip, and otherwise words other than
    negators. None holds an edit, and a hypothesis stays whole.
    """
    if len(trial.source) > 1:
        pattern = _SENTENCE
    elif trial.expectation in _REVERSING:
        pattern = _CLAUSE
    else:
        pattern = _WORD
    text = trial.source[0]
    edited = {
        min(at, len(text) - 1)
        for edit in trial.edits
        if edit.part == 0
        for at in range(edit.start, max(edit.end, edit.start + 1))
    }
    return [
        Stretch(*match.span())
        for match in pattern.finditer(text)
        if edited.isdisjoint(range(*match.span())) and not (pattern is _WORD and _NEGATOR.search(match[0]))
    ]


def without_stretches(trial: Trial, gone: Collection[Stretch]) -> Trial:
    """Return a trial with these stretches cut from its first text, and its edits moved to match.

    No edit may overlap a stretch.
    """
    text, edits = trial.source[0], list(trial.edits)
    for start, end in sorted(gone, reverse=True):
        if end >= len(text):  # the space before it would dangle
            last_edit = max((edit.end for edit in edits if edit.part == 0 and edit.start < start), default=0)
            start = max(len(text[:start].rstrip()), min(last_edit, start))
        text = text[:start] + text[end:]
        edits = [
            replace(edit, start=edit.start - (end - start), end=edit.end - (end - start))
            if edit.part == 0 and edit.start >= end
            else edit
            for edit in edits
        ]
    return replace(trial, source=(text, *trial.source[1:]), edits=tuple(edits))


def with_edits(trial: Trial, groups: Sequence[tuple[Edit, ...]]) -> Trial:
    """Return a trial that keeps only the edits in these groups, in their original order."""
    kept = {edit for group in groups for edit in group}
    return replace(trial, edits=tuple(edit for edit in trial.edits if edit in kept))
