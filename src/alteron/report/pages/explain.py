"""explain.html, and the same findings as explain.json."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from alteron.explain.findings import Example, Explanation
from alteron.explain.shrink import CONFIDENCE_FLOOR
from alteron.explain.wording import count, percent
from alteron.report.contents import PAGE
from alteron.report.explanation import distinct, shrinkage
from alteron.report.explanation_files import EXPLANATION, EXPLANATION_PAGE
from alteron.report.highlight import Segment, segments
from alteron.report.pages.render import render_page
from alteron.storage.folders import FORMAT_VERSION, replace_file

_TEXT = 600  # characters


def write_explanation(folder: Path, explanation: Explanation, signature: Mapping[str, str]) -> None:
    page = render_page(
        "explain.html",
        style="explain.css",
        it=explanation,
        signature=signature,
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
    # The record goes first, because it is what marks the page as ours.
    replace_file(folder / EXPLANATION, (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode())
    replace_file(folder / EXPLANATION_PAGE, page.encode())


def _parts(example: Example) -> list[list[Segment]]:
    return [
        segments(text, [edit for edit in example.edits if edit.part == part], _TEXT)
        for part, text in enumerate(example.source)
    ]
