"""A run's findings and broken pairs as DataFrames, with the columns of the CSV reports."""

from collections.abc import Sequence
from typing import get_type_hints

import pandas as pd

from alteron.api.result import Result
from alteron.compare.figures import ClassFigures
from alteron.compare.findings import Finding, ProbeFinding
from alteron.report.contents import ReportContents
from alteron.report.formats.regression_report import ReportRow, report_row
from alteron.report.to_label import sheet_rows
from alteron.sources.label_sheet import SheetRow

_OF_PAIR = ("input_id", "variant", "source_label", "source_text", "followup_text")
_OF_NLI_PAIR = ("source_text_pair", "followup_text_pair")
_ANSWERS = ("source_prediction", "source_score", "followup_prediction", "followup_score")


def make_result(contents: ReportContents) -> Result:
    """Return a run's verdict, with DataFrames of its relations, guards, slices, fairness groups and broken pairs."""
    summary, verdict = contents.summary, contents.verdict
    return Result(
        relations=_frame(ReportRow, [report_row(row, summary) for row in summary.relations]),
        guards=_frame(Finding, verdict.guards),
        slices=_frame(Finding, verdict.slices),
        fairness=_frame(Finding, verdict.fairness),
        search=_frame(ProbeFinding, verdict.search),
        classes=_frame(ClassFigures, verdict.classes),
        to_label=_frame(SheetRow, sheet_rows(verdict.to_label, contents.task, "full")),
        failures=_failures(contents),
        seconds_per_input=contents.seconds_per_input,
        _summary=summary,
    )


def _frame(kind: type, rows: Sequence[object]) -> pd.DataFrame:
    """Return a frame with a column for each field of the dataclass `kind`. A missing figure is NaN."""
    types = get_type_hints(kind)
    frame = pd.DataFrame([[getattr(row, name) for name in types] for row in rows], columns=list(types))
    may_be_missing = [name for name in types if types[name] in (float | None, int | None)]
    return frame.astype(dict.fromkeys(may_be_missing, float)) if rows else frame


def _failures(contents: ReportContents) -> pd.DataFrame:
    """Return a frame of the broken pairs, with their texts and both versions' answers."""
    columns = [*_OF_PAIR, *_OF_NLI_PAIR] if contents.task.takes_pairs else list(_OF_PAIR)
    columns += [f"{name}_{age}" for age in ("old", "new") for name in _ANSWERS]
    broken = (change for change in contents.changes if change.is_pair and change.change == "broken")
    rows = [[change.measure, *(getattr(change, name) for name in columns)] for change in broken]
    return pd.DataFrame(rows, columns=["mr_id", *columns])
