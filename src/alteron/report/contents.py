"""All that a report shows, whatever its format."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the gate imports this module for a file's name
    from alteron.compare.changes.changed_pair import ChangedPair
    from alteron.compare.findings import Verdict
    from alteron.corpus.store import CorpusManifest
    from alteron.report.ledger import LedgerEntry
    from alteron.report.summary import Summary
    from alteron.task.task import Task

CHANGES, PAGE = "changes.csv", "report.html"


@dataclass(frozen=True)
class ReportContents:
    """One run's verdict, changed pairs, corpus and history: the data from which every report file is made."""

    summary: Summary
    verdict: Verdict
    """With every slice and group, of which the summary holds those that fell."""
    changes: Sequence[ChangedPair]
    """Those of the worst finding first. Within a measure, any prefix is a random sample."""
    corpus: CorpusManifest
    task: Task
    skipped: Mapping[str, Mapping[str, int]]
    """By relation, each reason for making no pair with its count, commonest first. Dropped rows are under ""."""
    history: Sequence[LedgerEntry] = ()
    """The accepted versions, oldest first."""
    whole_baseline: LedgerEntry | None = None
    """In a pipeline, the baseline's figures on the whole corpus."""
    seconds_per_input: tuple[float, float] | None = None
    """The baseline's and the candidate's, if both ran in one go. It is in no file, so that a run can be repeated."""
