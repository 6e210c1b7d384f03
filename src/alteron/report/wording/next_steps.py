"""The commands that follow from a verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from alteron.compare.findings import Against
from alteron.config.policy import DEFAULT_PROFILE, is_probe
from alteron.report.summary import Summary

NextStep = tuple[str, Sequence[str]]
"""What a command is for, and its words."""

_OF_DATA = ("corpus_dir", "text_column", "label_column", "label_separator", "no_header", "separator", "encoding")
_OF_MODELS = (
    *("corpus_dir", "baseline_snapshot_dir", "candidate_snapshot_dir"),
    *("baseline", "candidate", "baseline_labels", "candidate_labels", "baseline_python", "candidate_python", "config"),
)


@dataclass(frozen=True)
class ReportPlace:
    """Where a run's reports and inputs are, so that the commands suggested after a verdict can find them."""

    report_dir: Path
    in_pipeline: bool = False
    arguments: Mapping[str, object] = field(default_factory=dict)
    """The run's arguments, by the names of the flags that would find its inputs again."""


def next_steps(summary: Summary, place: ReportPlace) -> Iterator[NextStep]:
    """Yield the purpose and the words of each command that is worth running after this verdict.

    They are `relations list` with no verdict, `explain` if there are broken examples, `relations keep` if the search
    blocked, `augment` if a relation did, and `accept` after a pass in a pipeline. A word in capitals stands for
    what only the user knows.
    """
    if place.in_pipeline:
        where = [] if summary.profile == DEFAULT_PROFILE else ["--profile", summary.profile]
    else:
        where = ["--report-dir", str(place.report_dir)]
    if summary.verdict == "inconclusive" and not any(row.is_open for row in summary.findings):
        yield "see which relations can block", ["alteron", "relations", "list"]
    if example := next((each for each in summary.examples if not is_probe(each.measure)), None):
        models = [] if place.in_pipeline else _model_flags(place.arguments, example.against)
        yield "find the cause", ["alteron", "explain", *where, *models]
    if found := [row for row in summary.search if row.status == "blocked" and row.edit]:
        worst = min(found, key=lambda row: row.delta or 0)
        yield "keep this finding tested", ["alteron", "relations", "keep", worst.measure, *where]
    blocked = {row.measure for row in (*summary.relations, *summary.slices, *summary.drift) if row.status == "blocked"}
    if any(row.measure in blocked for row in summary.relations):
        words = ["TRAINING_FILE", *where, *_flags(place.arguments, _OF_DATA), "--output", "more.jsonl"]
        yield "export examples to retrain on", ["alteron", "augment", *words]
    if summary.verdict == "passed" and place.in_pipeline:
        yield "make it the baseline when you ship it", ["alteron", "accept", *where]


def _model_flags(arguments: Mapping[str, object], against: Against) -> list[str]:
    """Return the flags that tell `explain` where the models are. For a drift, the reference is the baseline."""
    models: dict[str, object] = {"baseline": "MODEL", "candidate": "MODEL"}
    models |= {name: value for name, value in arguments.items() if value}
    if against == "reference":
        snapshot = models.get("reference_snapshot_dir", "REFERENCE_SNAPSHOT")
        models |= {"baseline": "REFERENCE_MODEL", "baseline_snapshot_dir": snapshot}
    return list(_flags(models, _OF_MODELS))


def _flags(arguments: Mapping[str, object], names: Sequence[str]) -> Iterator[str]:
    """Yield the flag and the values of each named argument that was given."""
    for name in names:
        value = arguments.get(name)
        if name == "label_column" and isinstance(value, list | tuple):  # which takes one value at a time
            yield from (word for each in value for word in ("--label-column", str(each)))
        elif value:
            yield f"--{name.replace('_', '-')}"
            if isinstance(value, list | tuple):
                yield from map(str, value)
            elif value is not True:
                yield str(value)
