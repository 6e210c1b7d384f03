"""A release gate that tells you whether an update changed behaviour that should have stayed.

Labelled examples and two models go into `check`, and a `Result` comes out. Read `run/check.py` first: it shows the
steps in order.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from alteron.errors import AlteronError

__all__ = ["AlteronError", "Result", "check"]

if TYPE_CHECKING:
    from alteron.api.check import check
    from alteron.api.result import Result
else:
    # Every command imports this package, and must not wait for pandas and numpy.
    _HOMES = {"Result": "alteron.api.result", "check": "alteron.api.check"}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
