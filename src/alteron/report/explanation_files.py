"""Whose explain.json and explain.html lie in a report folder. The gate imports this, so it stays light."""

import json
from collections.abc import Mapping
from pathlib import Path

from alteron.errors import AlteronError

EXPLANATION, EXPLANATION_PAGE = "explain.json", "explain.html"


def _explained(folder: Path) -> object:
    """The signature of the run that we explained here, or None. A page of ours is never there without its record."""
    try:
        record = json.loads((folder / EXPLANATION).read_bytes())
    except (OSError, ValueError):
        return None
    return record.get("signature") if isinstance(record, dict) and "format_version" in record else None


def refuse_foreign_explanation(folder: Path) -> None:
    for name in () if _explained(folder) else (EXPLANATION, EXPLANATION_PAGE):
        if (path := folder / name).exists():
            raise AlteronError(f"{path}: would be overwritten, and `alteron explain` did not write it. Move it.")


def clear_explanation(folder: Path, unless_of: Mapping[str, str] | None = None) -> None:
    """Remove ours, unless it is of the run with that signature."""
    if (signature := _explained(folder)) and signature != unless_of:
        for name in EXPLANATION_PAGE, EXPLANATION:
            (folder / name).unlink(missing_ok=True)
