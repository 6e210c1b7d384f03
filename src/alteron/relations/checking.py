"""Checking what a relation returns, since a project's own is written by hand and has no type checker."""

from collections.abc import Mapping
from operator import index

from alteron.errors import excerpt
from alteron.relations.interface import Edit, Skip


def variants_of(outcome: object) -> dict[str, Skip | list[Edit]]:
    variants = (outcome or {"": []}) if isinstance(outcome, Mapping) else {"": outcome}
    return {_text(name, "a variant's name"): _edits_or_skip(value) for name, value in variants.items()}


def verdict_of(result: object) -> Skip | None:
    """`False` must not be taken for "no objection"."""
    if result is not None and not isinstance(result, Skip):
        raise TypeError(f"validate returned {excerpt(result, 40)}; return None to keep the pair, or a Skip")
    return result and Skip(_text(result.reason, "a Skip's reason"))


def _edits_or_skip(value: object) -> Skip | list[Edit]:
    if isinstance(value, Skip):
        return Skip(_text(value.reason, "a Skip's reason"))
    if not isinstance(value, list | tuple) or not all(isinstance(edit, Edit) for edit in value):
        raise TypeError(f"transform returned {excerpt(value, 40)}; return a list of Edit, or a Skip")
    return [
        Edit(index(edit.start), index(edit.end), _text(edit.replacement, "a replacement"), index(edit.part))
        for edit in value
    ]


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a string, not {excerpt(value, 40)}")
    if not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
        raise ValueError(f"{what} holds half of a surrogate pair; write the character itself")
    return value
