"""Finding a finished run, for the commands that follow a verdict."""

from dataclasses import dataclass
from pathlib import Path

from alteron.corpus.store import Corpus, read_corpus
from alteron.errors import AlteronError
from alteron.report.summary import Summary
from alteron.run import layout


@dataclass(frozen=True)
class FinishedRun:
    """A run that has written its reports: their folder, their summary, and the corpus on which it was judged."""

    report_dir: Path
    summary: Summary
    corpus: Corpus
    in_pipeline: bool
    """Whether params.yaml and the pipeline's layout say where its models and snapshots are."""


def find_run(report_dir: Path | None, profile: str, corpus_dir: Path | None = None) -> FinishedRun:
    """Return the run whose reports are in `report_dir` or, without one, the profile's in the pipeline here.

    Its corpus is the one in `corpus_dir`, or else the pipeline's or the one beside the reports. Fail if there is none,
    or if it is not the one that was judged.
    """
    if report_dir is None and not layout.PIPELINE.is_file():
        raise AlteronError(f"No {layout.PIPELINE} here. Name the folder of the reports with --report-dir.")
    folder = report_dir or layout.reports(profile)
    summary, beside = Summary.read(folder), folder / layout.CHECK_CORPUS
    # `check` leaves its corpus beside the reports, even if it writes them where a pipeline would.
    among_reports = folder.resolve().parent == layout.REPORTS.resolve()
    in_pipeline = layout.PIPELINE.is_file() and among_reports and not beside.is_dir()
    if not (corpus_dir or in_pipeline or beside.is_dir()):
        raise AlteronError(f"{folder}: no corpus beside these reports. Name its folder with --corpus-dir.")
    corpus = read_corpus(corpus_dir or (layout.CORPUS if in_pipeline else beside))
    if corpus.sha256 != summary.corpus_sha256:
        raise AlteronError(
            f"{corpus.folder}: not the corpus on which {folder} was judged. Name that one with --corpus-dir, "
            "or run the gate again."
        )
    return FinishedRun(folder, summary, corpus, in_pipeline)
