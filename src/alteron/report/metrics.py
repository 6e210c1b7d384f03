"""metrics.json and deltas.csv, which DVC compares between commits and experiments."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alteron.compare.findings import Finding
from alteron.report.ledger import LedgerEntry
from alteron.report.summary import Summary
from alteron.report.versioned import DELTAS, METRICS, deltas_in
from alteron.storage.folders import write_json
from alteron.storage.tables import table_writer
from alteron.task.metrics import ACCURACY, HEADLINES


@dataclass(frozen=True)
class _Delta:
    """A row of deltas.csv, which `dvc plots` draws as a bar."""

    measure: str
    delta: float


def metrics_of(summary: Summary, whole_baseline: LedgerEntry | None) -> dict[str, Any]:
    """Return the content of metrics.json: the exit status, the counts, accuracy and the pass rates.

    Each run has its own sample, so its rates cannot be compared with another commit's. Given the baseline's figures on
    the whole corpus, a rate is that figure plus the paired delta instead. DVC drops lists and nulls from metrics, so
    the rates are keyed by relation and leave out what has none.
    """
    whole = {ACCURACY: whole_baseline.accuracy, **whole_baseline.pass_rates} if whole_baseline else {}

    def comparable(row: Finding) -> float | None:
        before = whole.get(row.name)
        return row.rate_new if before is None else round(min(1, max(0, before + (row.delta or 0))), 6)

    rated = [row for row in summary.relations if row.n]
    metrics = summary.model_dump(include={"exit_code", "blocking_regressions", "fairness_alerts"})
    for row in summary.guards:
        if row.measure in HEADLINES and row.n:
            metrics |= {row.measure: comparable(row), f"{row.measure}_delta": row.delta}
    return metrics | {
        "pass_rate": {row.measure: comparable(row) for row in rated},
        "pass_rate_delta": {row.measure: row.delta for row in rated},
    }


def metrics_of_baseline(entry: LedgerEntry) -> dict[str, Any]:
    """Return the metrics of a version that has just become the baseline, and so differs from it in nothing."""
    accuracy = {} if entry.accuracy is None else {"accuracy": entry.accuracy, "accuracy_delta": 0.0}
    rates = {"pass_rate": entry.pass_rates, "pass_rate_delta": dict.fromkeys(entry.pass_rates, 0.0)}
    return {"blocking_regressions": 0, "fairness_alerts": 0, "exit_code": 0, **accuracy, **rates}


def write_metrics(folder: Path, metrics: dict[str, Any]) -> None:
    """Write metrics.json, and its deltas as deltas.csv."""
    # Git keeps this file and DVC hashes it, so it has the line ends that Git leaves alone.
    with table_writer(folder / DELTAS, _Delta, line_end="\n") as append:
        append(_Delta(*each) for each in deltas_in(metrics).items())
    write_json(folder / METRICS, metrics)
