"""The commands that follow from a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from alteron.config.policy import DEFAULT_PROFILE
from alteron.report.summary import Summary

Step = tuple[str, Sequence[str]]
"""What a command is for, and its words."""


@dataclass(frozen=True)
class Place:
    """Where a run's files are, as the flags that would find them again."""

    report_dir: Path
    in_pipeline: bool = False
    corpus: Sequence[str] = ()
    models: Sequence[str] = ("--baseline", "MODEL", "--candidate", "MODEL")
    """With their snapshots, if those are not beside the reports."""


def next_steps(summary: Summary, place: Place) -> Iterator[Step]:
    if place.in_pipeline:
        where = [] if summary.profile == DEFAULT_PROFILE else ["--profile", summary.profile]
    else:
        where = ["--report-dir", str(place.report_dir), *place.corpus]
    if summary.verdict == "inconclusive":
        yield "see which relations can block", ["alteron", "relations", "list"]
    if summary.examples:
        yield "find the cause", ["alteron", "explain", *where, *(() if place.in_pipeline else place.models)]
    if any(row.status == "blocked" for row in summary.relations):
        yield "export examples to retrain on", ["alteron", "augment", "TRAINING_FILE", *where, "--output", "more.jsonl"]
    if summary.verdict == "passed" and place.in_pipeline:
        yield "make it the baseline when you ship it", ["alteron", "accept", *where]
