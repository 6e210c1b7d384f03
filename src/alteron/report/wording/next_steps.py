"""The commands that follow from a verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from alteron.config.policy import DEFAULT_PROFILE
from alteron.report.summary import Summary

Step = tuple[str, Sequence[str]]
"""What a command is for, and its words."""

_OF_DATA = ("corpus_dir", "text_column", "label_column", "no_header", "encoding")
_OF_MODELS = (
    *("corpus_dir", "baseline_snapshot_dir", "candidate_snapshot_dir"),
    *("baseline", "candidate", "baseline_labels", "candidate_labels", "baseline_python", "candidate_python", "config"),
)


@dataclass(frozen=True)
class ReportPlace:
    """Where a run's files are."""

    report_dir: Path
    in_pipeline: bool = False
    given: Mapping[str, object] = field(default_factory=dict)
    """The run's arguments, by the names of the flags that would find its inputs again."""


def next_steps(summary: Summary, place: ReportPlace) -> Iterator[Step]:
    """A word in capitals stands for what only the user knows."""
    if place.in_pipeline:
        where = [] if summary.profile == DEFAULT_PROFILE else ["--profile", summary.profile]
    else:
        where = ["--report-dir", str(place.report_dir)]
    if summary.verdict == "inconclusive":
        yield "see which relations can block", ["alteron", "relations", "list"]
    if summary.examples:
        models = {"baseline": "MODEL", "candidate": "MODEL"} | {name: v for name, v in place.given.items() if v}
        if summary.examples[0].against == "reference":
            snapshot = models.get("reference_snapshot_dir", "REFERENCE_SNAPSHOT")
            models |= {"baseline": "REFERENCE_MODEL", "baseline_snapshot_dir": snapshot}
        yield (
            "find the cause",
            ["alteron", "explain", *where, *([] if place.in_pipeline else _flags(models, _OF_MODELS))],
        )
    blocked = {row.measure for row in (*summary.relations, *summary.slices, *summary.drift) if row.status == "blocked"}
    if any(row.measure in blocked for row in summary.relations):
        words = ["TRAINING_FILE", *where, *_flags(place.given, _OF_DATA), "--output", "more.jsonl"]
        yield "export examples to retrain on", ["alteron", "augment", *words]
    if summary.verdict == "passed" and place.in_pipeline:
        yield "make it the baseline when you ship it", ["alteron", "accept", *where]


def _flags(given: Mapping[str, object], names: Sequence[str]) -> Iterator[str]:
    for name in names:
        if value := given.get(name):
            yield f"--{name.replace('_', '-')}"
            yield from map(str, [] if value is True else value if isinstance(value, list | tuple) else [value])
