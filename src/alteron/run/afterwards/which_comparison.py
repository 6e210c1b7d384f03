"""Which of a run's two comparisons to explain: with the baseline, or with the pinned reference."""

from collections.abc import Collection

from alteron.compare.findings import Against, Finding
from alteron.report.summary import Summary
from alteron.report.wording.sentence import NOTABLE
from alteron.run import layout
from alteron.run.afterwards.finished import FinishedRun
from alteron.snapshot.store import SnapshotManifest


def findings_against(summary: Summary, against: Against) -> list[Finding]:
    """Return the summary's drift for "reference", and its guards, relations, slices and fairness for "baseline"."""
    if against == "reference":
        return summary.drift
    return [*summary.guards, *summary.relations, *summary.slices, *summary.fairness]


def version_of(summary: Summary, role: str) -> str:
    """Return the name of the version that was the run's "baseline", "candidate" or "reference"."""
    return str(getattr(summary, f"{role}_version"))


def was_judged_as(manifest: SnapshotManifest, summary: Summary, role: str) -> bool:
    """Tell whether a snapshot's model, by both name and fingerprint, is the one that the run judged in that role."""
    signed = summary.signature.get(role)
    named = manifest.model_version == version_of(summary, role)
    return named and signed is not None and manifest.model_fingerprint.startswith(signed)


def _fallen(summary: Summary, against: Against, mr_ids: Collection[str] = ()) -> list[Finding]:
    """Return the findings that blocked, warned or raised an alert, of only these relations if any are named."""
    rows = findings_against(summary, against)
    return [row for row in rows if row.status in NOTABLE and (not mr_ids or row.measure in mr_ids)]


def worse_comparison(summary: Summary, mr_ids: Collection[str]) -> Against:
    """Return "reference" if the drift is graver than anything against the baseline, and otherwise "baseline".

    A block is graver than a warning or an alert, and those than nothing. If `mr_ids` names any relations, only they
    count.
    """
    drift = {row.status for row in _fallen(summary, "reference", mr_ids)}
    regressions = {row.status for row in _fallen(summary, "baseline", mr_ids)}
    if "blocked" in drift and "blocked" not in regressions:
        return "reference"
    return "reference" if drift and not regressions else "baseline"


def left_out(run: FinishedRun, against: Against, mr_ids: Collection[str]) -> list[str]:
    """Return sentences on what fell but is not being explained, and how to explain it.

    That is anything in the other comparison, and any part of the drift that `mr_ids` leaves out.
    """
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
