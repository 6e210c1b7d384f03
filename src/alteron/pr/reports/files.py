"""Claiming the report folder, and writing every report into it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from alteron.pr.execute.program import Program
from alteron.pr.oracles import Oracles
from alteron.pr.reports import excerpts
from alteron.pr.reports.junit import render_junit
from alteron.pr.reports.markdown import render_markdown
from alteron.pr.reports.summary import PrSummary
from alteron.report.formats.pages.render import render_page
from alteron.storage.folders import FORMAT_VERSION, hash_files, write_json
from alteron.storage.ownership import clear_output, refuse_foreign
from alteron.storage.staging import claim, staging
from alteron.storage.tables import write_table

_ORACLES, _TESTS, _TABLE, _METRICS = "oracles.json", "tests.jsonl", "differences.csv", "metrics.json"
_REPORTS = [PrSummary.file_name, excerpts.PAGE, "report.md", "junit.xml", _TABLE, _METRICS, _TESTS, _ORACLES]


@dataclass(frozen=True)
class _Row:
    """One row of differences.csv."""

    judged: str
    function: str
    place: str
    kind: str
    code: str
    expression: str
    before: str
    after: str
    oracle_entry: str
    reason: str
    reproducer: str | None


@contextmanager
def claim_reports(folder: Path) -> Iterator[None]:
    """Lock the folder for this run and remove the earlier reports, so that a failure cannot leave an old verdict."""
    with claim(folder):
        found = (path.relative_to(folder).as_posix() for path in folder.glob("reproducers/test_finding_*.py"))
        names = [*_REPORTS, *{"reproducers/test_finding_1.py", *found}]
        clear_output(folder, PrSummary, names)
        refuse_foreign(folder, names)
        yield


def _spelled(value: object) -> object:
    """Return JSON-like data with each half of a surrogate pair as an escape, since no file can hold one."""
    if isinstance(value, dict):
        return {key: _spelled(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_spelled, value))
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def write_reports(
    folder: Path,
    summary: PrSummary,
    oracles: Oracles,
    tests: Sequence[tuple[Program, str]],
    reproducers: Mapping[str, str],
) -> PrSummary:
    """Write every report and reproducer to the folder, and return the summary with their names added.

    `tests` has each generated test with the id of the oracle entry that it covers, and `reproducers` each file's text
    by its name.
    """
    summary = PrSummary.model_validate(_spelled(summary.model_dump() | {"reports_written": [*_REPORTS, *reproducers]}))
    groups = {"Regression": summary.findings, **summary.others}
    shared = {name for name in _Row.__annotations__ if name not in ("judged", "place")}
    rows = [
        _Row(judged=title.lower(), place=each.place, **each.model_dump(include=shared))
        for title in groups
        for each in groups[title]
    ]
    metrics = summary.model_dump(include={"exit_code", "n_existing_tests", "n_generated_tests"})
    metrics |= {"regressions": len(summary.findings), "intended_changes": len(summary.intended)}
    metrics["to_review"] = len(summary.review)
    metrics["unreached_lines"] = sum(len(row.unreached) for row in summary.functions)
    page = render_page("pr.html", style="pr.css", it=summary, excerpts=excerpts, reproducers=reproducers)
    with staging(folder, PrSummary) as scratch:
        ranked = list(map(asdict, oracles.ranked))
        write_json(scratch / _ORACLES, _spelled({"oracles": ranked, "format_version": FORMAT_VERSION}))
        lines = (json.dumps({"covers": entry, "code": program.code}) + "\n" for program, entry in tests)
        (scratch / _TESTS).write_text("".join(lines), "utf-8")
        write_table(scratch / _TABLE, _Row, rows)
        write_json(scratch / _METRICS, metrics)
        (scratch / excerpts.PAGE).write_bytes(page.encode())
        (scratch / "report.md").write_bytes(render_markdown(summary).encode())
        (scratch / "junit.xml").write_bytes(render_junit(summary))
        for name, text in reproducers.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text, "utf-8", "backslashreplace")
        summary.model_copy(update={"files": hash_files(scratch)}).write(scratch)
    return summary
