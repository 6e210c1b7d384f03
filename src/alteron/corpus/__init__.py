"""The fixed corpus of source and follow-up pairs, and the names that a relation's file imports.

The package's modules make, store and read a corpus. A pool of sources and some relations go in, and a folder of pairs
comes out. Read `generate.py` first, then `store.py`.

This file has a second job: it is the public interface for relations, a project's own among them. It offers the types
that a relation receives and returns, and the helpers that find the words and phrases that it may edit.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from alteron.relations.interface import Edit, Example, Followup, Outcome, Skip

__all__ = [
    "Edit",
    "Example",
    "Followup",
    "Outcome",
    "Skip",
    "find_phrases",
    "is_editable",
    "match_case",
    "phrase_pattern",
    "replaced",
    "words",
]

if TYPE_CHECKING:
    from alteron.relations.spans import find_phrases, is_editable, match_case, phrase_pattern, replaced, words
else:
    # Every stage imports this package. Those that only read a corpus must not wait for the helpers' patterns.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("alteron.relations.spans"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
