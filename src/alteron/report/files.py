"""Clearing a report folder, and writing every report into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.findings import Finding, ProbeFinding
from alteron.report.contents import CHANGES, PAGE, ReportContents
from alteron.report.explanation_files import clear_explanation
from alteron.report.formats.junit import render_junit
from alteron.report.formats.markdown import render_markdown
from alteron.report.formats.pages.report import render_report
from alteron.report.formats.regression_report import ReportRow, report_row
from alteron.report.summary import Summary
from alteron.report.versioned import DELTAS, MARKDOWN, METRICS, seal, untouched_reports
from alteron.storage.folders import hash_files, write_json
from alteron.storage.ownership import clear_output, refuse_foreign
from alteron.storage.staging import claim, staging
from alteron.storage.tables import table_writer, write_table
from alteron.task.metrics import ACCURACY
from alteron.task.tasks import TASKS

REGRESSION_REPORT = "regression_report.csv"
GUARDS, SLICES, FAIRNESS, DRIFT = "guards.csv", "slices.csv", "fairness.csv", "drift.csv"
SEARCH = "search.csv"
JUNIT = "junit.xml"
IN_GIT = (METRICS, DELTAS)
_TABLES = (REGRESSION_REPORT, GUARDS, SLICES, FAIRNESS, DRIFT, SEARCH, CHANGES)
REPORTS = [*_TABLES, PAGE, MARKDOWN, JUNIT, DELTAS, METRICS, Summary.file_name]


@dataclass(frozen=True)
class _Delta:
    """A row of deltas.csv, which `dvc plots` draws as a bar."""

    measure: str
    delta: float


@contextmanager
def claim_reports(folder: Path) -> Iterator[None]:
    """Lock the folder for this run and remove the earlier reports, so that a failure cannot leave an old verdict.

    A user's file with a report's name is such a failure, so it is looked for after the old verdict has gone.
    """
    with claim(folder):
        clear_output(folder, Summary, REPORTS)
        for name in untouched_reports(folder):
            (folder / name).unlink()
        clear_explanation(folder)
        refuse_foreign(folder, REPORTS)
        yield


def _metrics(summary: Summary) -> dict[str, object]:
    """Return the content of metrics.json: the exit status, the counts, accuracy and the pass rates.

    DVC drops lists and nulls from metrics, so the rates are keyed by relation and leave out what has none.
    """
    rated = [row for row in summary.relations if row.n]
    metrics: dict[str, object] = summary.model_dump(include={"exit_code", "blocking_regressions", "fairness_alerts"})
    for row in summary.guards:
        if row.name == ACCURACY:
            metrics |= {"accuracy": row.rate_new, "accuracy_delta": row.delta}
    return metrics | {
        "pass_rate": {row.measure: row.rate_new for row in rated},
        "pass_rate_delta": {row.measure: row.delta for row in rated},
    }


def _deltas(summary: Summary) -> list[_Delta]:
    """Return the change in accuracy and in each relation's pass rate, where there is one."""
    rows = [*(row for row in summary.guards if row.measure == ACCURACY), *summary.relations]
    return [_Delta(row.measure, row.delta) for row in rows if row.delta is not None]


def write_reports(folder: Path, contents: ReportContents) -> None:
    """Replace the folder's reports with this run's: the CSV tables, the page, Markdown, JUnit, metrics and summary.

    All are made in a scratch folder first. The summary records the hashes of the others.
    """
    summary, verdict = contents.summary, contents.verdict
    tables = {GUARDS: verdict.guards, SLICES: verdict.slices, FAIRNESS: verdict.fairness, DRIFT: verdict.drift}
    unused = () if TASKS[contents.corpus.task].takes_pairs else ("source_text_pair", "followup_text_pair")
    with claim_reports(folder), staging(folder, Summary) as scratch:
        write_table(scratch / REGRESSION_REPORT, ReportRow, [report_row(row, summary) for row in summary.relations])
        for name, findings in tables.items():
            write_table(scratch / name, Finding, findings)
        if SEARCH in summary.reports_written:
            write_table(scratch / SEARCH, ProbeFinding, verdict.search)
        write_table(scratch / CHANGES, ChangedPair, contents.changes, unused)
        (scratch / PAGE).write_bytes(render_report(contents).encode())
        (scratch / MARKDOWN).write_bytes(seal(render_markdown(summary).encode()))
        (scratch / JUNIT).write_bytes(render_junit(contents))
        # Git keeps this file and DVC hashes it, so it has the line ends that Git leaves alone.
        with table_writer(scratch / DELTAS, _Delta, line_end="\n") as append:
            append(_deltas(summary))
        write_json(scratch / METRICS, _metrics(summary))
        summary.model_copy(update={"files": hash_files(scratch)}).write(scratch)
