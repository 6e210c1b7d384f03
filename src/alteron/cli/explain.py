"""`alteron explain`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from alteron.cli import options

_Model = Annotated[
    str | None, Option(metavar="MODEL", help="As it was given to the gate.", show_default="the pipeline's")
]
_Folder = Annotated[Path | None, Option(help="Where it is neither the pipeline's nor beside the reports.")]


def explain(
    context: Context,
    report_dir: Annotated[Path | None, Option(help="The reports' folder.", show_default="the pipeline's")] = None,
    profile: Annotated[str, Option(help="Which of the pipeline's reports to explain.")] = "pr-fast",
    baseline: Annotated[
        str | None,
        Option(
            metavar="MODEL", help="As given to the gate. For a drift, the reference.", show_default="the pipeline's"
        ),
    ] = None,
    candidate: _Model = None,
    baseline_labels: options.ModelLabels = None,
    candidate_labels: options.ModelLabels = None,
    baseline_python: options.Python = None,
    candidate_python: options.Python = None,
    corpus_dir: _Folder = None,
    baseline_snapshot_dir: _Folder = None,
    candidate_snapshot_dir: _Folder = None,
    mr_ids: Annotated[
        list[str] | None, Option(metavar="ID...", help="Explain only these relations' pairs, and no sources.")
    ] = None,
    budget: Annotated[
        int | None, Option(min=2, help="The most inputs to predict.", show_default="3000; fewer for long texts")
    ] = None,
    config: options.Config = None,
) -> None:
    """Find what the failures share, and shrink some of them. Writes explain.html beside the reports."""
    from alteron.report.formats.explanation import print_explanation
    from alteron.run import layout
    from alteron.run.afterwards import explain as run
    from alteron.run.afterwards.finished import find_run
    from alteron.storage.staging import claim

    context.with_resource(claim(report_dir or layout.reports(profile)))
    finished = find_run(report_dir, profile, corpus_dir)
    old_labels, new_labels = options.label_mapping(baseline_labels), options.label_mapping(candidate_labels)
    old = run.VersionFlags("baseline", baseline, old_labels, baseline_snapshot_dir, baseline_python)
    new = run.VersionFlags("candidate", candidate, new_labels, candidate_snapshot_dir, candidate_python)
    print_explanation(run.explain(finished, old, new, mr_ids or (), budget, config), finished.report_dir)
