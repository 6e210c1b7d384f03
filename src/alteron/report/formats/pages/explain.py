"""explain.html, and the same findings as explain.json."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter

from alteron.errors import count
from alteron.report.contents import PAGE
from alteron.report.explanation_files import EXPLANATION, EXPLANATION_PAGE, ExplanationRecord
from alteron.report.formats.explanation import distinct_examples, shrinkage
from alteron.report.formats.pages.render import render_page
from alteron.report.wording.highlight import Segment, segments
from alteron.search.explain.findings import Explanation, ShrunkExample
from alteron.search.explain.shrink import CONFIDENCE_FLOOR
from alteron.search.explain.wording import percent
from alteron.storage.folders import hash_files
from alteron.storage.staging import staging

_TEXT = 600  # characters


def write_explanation(folder: Path, explanation: Explanation, signature: Mapping[str, str]) -> None:
    """Write explain.html and explain.json into a report folder, each with the signature of the run explained."""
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
        smallest=distinct_examples(explanation.examples),
        parts=_parts,
        shrinkage=shrinkage,
    )
    findings = TypeAdapter(Explanation).dump_python(explanation)
    with staging(folder, ExplanationRecord) as scratch:
        (scratch / EXPLANATION_PAGE).write_bytes(page.encode())
        ExplanationRecord(files=hash_files(scratch), signature=dict(signature), **findings).write(scratch)


def _parts(example: ShrunkExample) -> list[list[Segment]]:
    """Return each of the example's texts, split into kept and edited segments."""
    return [
        segments(text, [edit for edit in example.edits if edit.part == part], _TEXT)
        for part, text in enumerate(example.source)
    ]
