"""The report folder."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from alteron.compare.relation import RelationReport
from alteron.report.summary import Summary
from alteron.storage.folders import refuse_foreign, staging, write_json
from alteron.storage.tables import write_table

REGRESSION_REPORT = "regression_report.csv"
METRICS = "metrics.json"
REPORTS = [REGRESSION_REPORT, METRICS, Summary.file_name]


class _Metrics(BaseModel):
    """DVC drops lists and nulls from metrics, so these are keyed by relation and leave out what was not judged."""

    model_config = ConfigDict(extra="forbid")

    exit_code: int
    blocking_regressions: int
    fairness_alerts: int
    pass_rate: dict[str, float]
    pass_rate_delta: dict[str, float]


def clear_reports(folder: Path) -> None:
    """Remove an earlier run's reports, so that a run that fails cannot leave an old verdict behind."""
    if not (folder / Summary.file_name).exists():
        with suppress(OSError, ValidationError):  # a clone holds our metrics.json, and nothing beside it
            _Metrics.model_validate_json((folder / METRICS).read_bytes())
            (folder / METRICS).unlink()
        refuse_foreign(folder, [METRICS])
    refuse_foreign(folder, ())
    for name in reversed(REPORTS):
        (folder / name).unlink(missing_ok=True)


def write_reports(folder: Path, summary: Summary) -> None:
    rows = summary.relations
    metrics = _Metrics(
        exit_code=summary.exit_code,
        blocking_regressions=summary.blocking_regressions,
        fairness_alerts=summary.fairness_alerts,
        pass_rate={row.mr_id: row.pass_rate_new for row in rows if row.pass_rate_new is not None},
        pass_rate_delta={r.mr_id: r.matched_pass_rate_delta for r in rows if r.matched_pass_rate_delta is not None},
    )
    with staging(folder, Summary) as scratch:
        write_table(scratch / REGRESSION_REPORT, RelationReport, rows)
        write_json(scratch / METRICS, metrics.model_dump())
        summary.write(scratch)
