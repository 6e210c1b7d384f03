"""Checking what a relation returns, since a project's own is written by hand and has no type checker."""

from collections.abc import Mapping
from operator import index

from alteron.errors import excerpt
from alteron.relations.interface import Edit, Skip


def checked_variants(outcome: object) -> dict[str, Skip | list[Edit]]:
    """Return what a relation's `transform` gave as edits or a Skip by variant. Raises if it has the wrong type.

    An outcome without variants is put under the name "".
    """
    if not isinstance(outcome, Mapping):
        return {"": _edits_or_skip(outcome)}
    variants = outcome or {"": []}
    return {_checked_text(name, "a variant's name"): _edits_or_skip(value) for name, value in variants.items()}


def checked_skip(result: object) -> Skip | None:
    """Return the Skip or None that a relation's `validate` gave. Anything else raises: False must not pass for None."""
    if result is not None and not isinstance(result, Skip):
        raise TypeError(f"validate returned {excerpt(result, 40)}; return None to keep the pair, or a Skip")
    return None if result is None else Skip(_checked_text(result.reason, "a Skip's reason"))


def _edits_or_skip(value: object) -> Skip | list[Edit]:
    if isinstance(value, Skip):
        return Skip(_checked_text(value.reason, "a Skip's reason"))
    if not isinstance(value, list | tuple) or not all(isinstance(edit, Edit) for edit in value):
        raise TypeError(f"transform returned {excerpt(value, 40)}; return a list of Edit, or a Skip")
    return [_checked_edit(edit) for edit in value]


def _checked_edit(edit: Edit) -> Edit:
    return Edit(index(edit.start), index(edit.end), _checked_text(edit.replacement, "a replacement"), index(edit.part))


def _checked_text(value: object, what: str) -> str:
    """Return `value` if it is a string that UTF-8 can hold, and raise otherwise. `what` names it in the message."""
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a string, not {excerpt(value, 40)}")
    if not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
        raise ValueError(f"{what} holds half of a surrogate pair; write the character itself")
    return value
