"""Importing spaCy and NLTK without the large libraries that they load for features that Alteron never uses.

That saves about three seconds in each process that edits texts. Those features then stay off until the process ends, so
it is done only in a process that runs nobody else's code: a command, a stage or a worker, but not a caller of the API.
"""

import sys
from importlib import import_module
from types import ModuleType

_UNUSED = ("torch", "scipy", "sklearn")
_allowed = False


def allow_lean_imports(allowed: bool = True) -> None:
    """Say whether this process runs only Alteron's own code from now on."""
    global _allowed
    _allowed = allowed


def import_lean(name: str) -> ModuleType:
    """Import a module. Where that is allowed, it finds none of the unused libraries.

    If one is already loaded, none is hidden: SciPy would mistake the None in `sys.modules` for torch, and fail.
    """
    hidden = _UNUSED if _allowed and sys.modules.keys().isdisjoint(_UNUSED) else ()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return import_module(name)
    finally:
        for library in hidden:
            del sys.modules[library]
