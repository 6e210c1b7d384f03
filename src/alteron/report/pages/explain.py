"""explain.html, and the same findings as explain.json."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from alteron.errors import AlteronError
from alteron.explain.findings import Example, Explanation
from alteron.explain.shrink import CONFIDENCE_FLOOR
from alteron.explain.wording import count, percent
from alteron.report.contents import PAGE
from alteron.report.explanation import distinct, shrinkage
from alteron.report.files import EXPLANATION, EXPLANATION_PAGE
from alteron.report.highlight import Segment, segments
from alteron.report.pages.render import render_page
from alteron.storage.folders import FORMAT_VERSION, replace_file

_TEXT = 600  # characters


def refuse_foreign_explanation(folder: Path) -> None:
    """The JSON file is written first, so a page of ours is never there without it."""
    record = folder / EXPLANATION
    ours = record.is_file() and b'"signature":' in record.read_bytes()
    for path in () if ours else (record, folder / EXPLANATION_PAGE):
        if path.exists():
            raise AlteronError(f"{path}: would be overwritten, and `alteron explain` did not write it. Move it.")


def write_explanation(folder: Path, explanation: Explanation, signature: Mapping[str, object]) -> None:
    page = render_page(
        "explain.html",
        style="explain.css",
        it=explanation,
        report=PAGE,
        record=EXPLANATION,
        floor=CONFIDENCE_FLOOR,
        count=count,
        percent=percent,
        smallest=distinct(explanation.examples),
        parts=_parts,
        shrinkage=shrinkage,
    )
    record = {**asdict(explanation), "signature": signature, "format_version": FORMAT_VERSION}
    replace_file(folder / EXPLANATION, (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode())
    replace_file(folder / EXPLANATION_PAGE, page.encode())


def _parts(example: Example) -> list[list[Segment]]:
    return [
        segments(text, [edit for edit in example.edits if edit.part == part], _TEXT)
        for part, text in enumerate(example.source)
    ]
