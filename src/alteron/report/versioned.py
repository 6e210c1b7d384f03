"""Reports that projects keep in git. A checkout brings them without their summary, so each is known by its content."""

import hashlib
import json
from pathlib import Path
from typing import Any

from alteron.task.metrics import HEADLINES

MARKDOWN, DELTAS, METRICS = "report.md", "deltas.csv", "metrics.json"

_COUNTS = ["blocking_regressions", "fairness_alerts", "exit_code"]
_RATES = ["pass_rate", "pass_rate_delta"]
_SEAL = b"\n<!-- alteron sha256:"


def seal(markdown: bytes) -> bytes:
    """Return the Markdown with a last line, unseen when rendered, that holds its SHA-256, so that an edit shows."""
    return markdown + _SEAL + hashlib.sha256(markdown).hexdigest().encode() + b" -->\n"


def untouched_reports(folder: Path) -> list[str]:
    """Return which of report.md, deltas.csv and metrics.json in the folder look just as some run wrote them.

    The first is known by its seal. DVC would show a hash in the other two as a figure, so they are known by their exact
    form.
    """
    markdown = _content(folder / MARKDOWN)
    names = [MARKDOWN] if markdown == seal(markdown.rpartition(_SEAL)[0]) else []
    deltas = _deltas_of(_content(folder / METRICS))
    if deltas is None:
        return names
    return [*names, DELTAS, METRICS] if _content(folder / DELTAS) == deltas else [*names, METRICS]


def deltas_in(metrics: dict[str, Any]) -> dict[str, float]:
    """Return the deltas of a metrics.json by measure: of the task's own metrics, and then of the relations."""
    deltas = {name: metrics.get(f"{name}_delta") for name in HEADLINES} | metrics["pass_rate_delta"]
    return {name: delta for name, delta in deltas.items() if delta is not None}


def _deltas_of(content: bytes) -> bytes | None:
    """Return the deltas.csv that goes with a metrics.json, or None if the keys or the layout are not Alteron's."""
    try:
        metrics = json.loads(content)
        keys = [key for key in metrics if key.removesuffix("_delta") not in HEADLINES]
        deltas = deltas_in(metrics)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    if keys != [*_COUNTS, *_RATES] or content != (json.dumps(metrics, indent=2, ensure_ascii=False) + "\n").encode():
        return None
    rows = (f"{measure},{delta}\n" for measure, delta in deltas.items())
    return "".join(["measure,delta\n", *rows]).encode()


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
