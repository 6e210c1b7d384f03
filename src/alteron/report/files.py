"""Clearing a report folder, and writing every report into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.figures import ClassFigures
from alteron.compare.findings import Finding, ProbeFinding
from alteron.config.policy import Examples
from alteron.report.contents import CHANGES, PAGE, ReportContents
from alteron.report.explanation_files import clear_explanation
from alteron.report.formats.junit import render_junit
from alteron.report.formats.markdown import render_markdown
from alteron.report.formats.pages.report import render_report
from alteron.report.formats.regression_report import ReportRow, report_row
from alteron.report.metrics import metrics_of, write_metrics
from alteron.report.summary import Summary
from alteron.report.to_label import write_to_label
from alteron.report.versioned import DELTAS, MARKDOWN, METRICS, seal, untouched_reports
from alteron.storage.folders import hash_files
from alteron.storage.ownership import clear_output, refuse_foreign
from alteron.storage.staging import claim, staging
from alteron.storage.tables import write_table

REGRESSION_REPORT = "regression_report.csv"
GUARDS, SLICES, FAIRNESS, DRIFT = "guards.csv", "slices.csv", "fairness.csv", "drift.csv"
SEARCH, CLASSES = "search.csv", "classes.csv"
JUNIT = "junit.xml"
IN_GIT = (METRICS, DELTAS)
_TABLES = (REGRESSION_REPORT, GUARDS, SLICES, FAIRNESS, DRIFT, SEARCH, CLASSES, CHANGES)
REPORTS = [*_TABLES, PAGE, MARKDOWN, JUNIT, DELTAS, METRICS, Summary.file_name]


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


def write_reports(folder: Path, contents: ReportContents, examples: Examples) -> None:
    """Replace the folder's reports with this run's: the CSV tables, the page, Markdown, JUnit, metrics and summary.

    All are made in a scratch folder first. The summary records the hashes of the others.
    """
    summary, verdict = contents.summary, contents.verdict
    tables = {GUARDS: verdict.guards, SLICES: verdict.slices, FAIRNESS: verdict.fairness, DRIFT: verdict.drift}
    unused = () if contents.task.takes_pairs else ("source_text_pair", "followup_text_pair")
    with claim_reports(folder), staging(folder, Summary) as scratch:
        write_table(scratch / REGRESSION_REPORT, ReportRow, [report_row(row, summary) for row in summary.relations])
        for name, findings in tables.items():
            write_table(scratch / name, Finding, findings)
        if SEARCH in summary.reports_written:
            write_table(scratch / SEARCH, ProbeFinding, verdict.search)
        if CLASSES in summary.reports_written:
            write_table(scratch / CLASSES, ClassFigures, verdict.classes)
        write_table(scratch / CHANGES, ChangedPair, contents.changes, unused)
        (scratch / PAGE).write_bytes(render_report(contents).encode())
        (scratch / MARKDOWN).write_bytes(seal(render_markdown(summary).encode()))
        (scratch / JUNIT).write_bytes(render_junit(contents))
        write_metrics(scratch, metrics_of(summary, contents.whole_baseline))
        summary.model_copy(update={"files": hash_files(scratch)}).write(scratch)
        write_to_label(folder, verdict.to_label, contents.task, examples)
