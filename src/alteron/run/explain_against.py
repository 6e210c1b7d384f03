"""Which of a run's two comparisons to explain: with the baseline, or with the pinned reference."""

from collections.abc import Collection, Sequence

from alteron.compare.findings import Against, Finding
from alteron.report.summary import Summary
from alteron.report.wording.sentence import NOTABLE
from alteron.run import layout
from alteron.run.finished import FinishedRun
from alteron.snapshot.store import SnapshotManifest


def findings(summary: Summary, against: Against) -> list[Finding]:
    if against == "reference":
        return summary.drift
    return [*summary.guards, *summary.relations, *summary.slices, *summary.fairness]


def version_of(summary: Summary, role: str) -> str:
    return str(getattr(summary, f"{role}_version"))


def is_of(manifest: SnapshotManifest, summary: Summary, role: str) -> bool:
    """Whether the run judged this model in that role."""
    signed = summary.signature.get(role)
    named = manifest.model_version == version_of(summary, role)
    return named and signed is not None and manifest.model_fingerprint.startswith(signed)


def _fallen(summary: Summary, against: Against, mr_ids: Collection[str] = ()) -> list[Finding]:
    rows = findings(summary, against)
    return [row for row in rows if row.status in NOTABLE and (not mr_ids or row.measure in mr_ids)]


def what_fell(summary: Summary, mr_ids: Collection[str]) -> Against:
    """The reference, if the worst of these findings is a drift alone."""

    def gravity(rows: Sequence[Finding]) -> int:
        return max((1 + (row.status == "blocked") for row in rows), default=0)

    drifted = gravity(_fallen(summary, "reference", mr_ids)) > gravity(_fallen(summary, "baseline", mr_ids))
    return "reference" if drifted else "baseline"


def left_out(run: FinishedRun, against: Against, mr_ids: Collection[str]) -> list[str]:
    """What fell on the side that is not explained, or in a drift that `mr_ids` leaves out, and how to explain it."""
    summary, sentences = run.summary, []
    other: Against = "baseline" if against == "reference" else "reference"
    if _fallen(summary, other):
        version = version_of(summary, other)
        how = (
            f"add --baseline-snapshot-dir {layout.snapshot(version).as_posix()}"
            if run.in_pipeline
            else "give its model as --baseline and its snapshot as --baseline-snapshot-dir"
        )
        what = "The drift from" if other == "reference" else "What fell against"
        sentences.append(f"{what} the {other}, {version}, is not examined here. To explain it, {how}.")
    if against == "reference" and _fallen(summary, against, mr_ids) != _fallen(summary, against):
        sentences.append("A part of the drift is not examined here. To explain it, leave out --mr-ids.")
    return sentences
