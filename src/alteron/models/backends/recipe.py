"""How to load a local model, in values that can be sent to another interpreter."""

from __future__ import annotations

import os
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from alteron.errors import AlteronError, listing, require_extra
from alteron.task.task import Task

PLAIN_VARIABLE = "ALTERON_PLAIN_TORCH"

LocalKind = Literal["live", "loader", "transformers", "onnx", "sklearn", "spacy", "mlflow", "sentence-transformers"]


def plain_torch() -> bool:
    """Tell whether ALTERON_PLAIN_TORCH is set, which switches the tuned path off in favour of plain PyTorch."""
    return os.environ.get(PLAIN_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")


@dataclass(frozen=True)
class Recipe:
    """All that a model's process needs to know in order to load it.

    Paths are strings, since Python's versions pickle a Path in different ways.
    """

    kind: LocalKind
    version: str
    task: Task
    folder: str | None = None
    file: str | None = None
    """The model's file, its head's, or the loader's."""
    module: str | None = None
    """For a loader that is imported by name."""
    function: str = ""
    hub: str | None = None
    revision: str | None = None
    max_length: int | None = None
    trusted_types: tuple[str, ...] = ()
    live: object = None
    environment: str | None = None
    """The interpreter or the requirements file that the user named, if any."""

    def require(self, extra: str, purpose: str, *modules: str) -> None:
        """Stop, and say what to install where, unless the model's environment has these modules."""
        if not self.environment:
            require_extra(extra, purpose, *modules)
        elif missing := [name for name in modules if find_spec(name) is None]:
            raise AlteronError(
                f"{purpose} needs {listing(missing)}. Add that to the environment of {self.environment}."
            )
