"""From two snapshots to a report folder."""

from pathlib import Path

from alteron.compare.verdict import EXIT_CODES, compare
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus, read_corpus
from alteron.report.files import REPORTS, clear_reports, write_reports
from alteron.report.notes import notes_on
from alteron.report.sentence import describe
from alteron.report.summary import Summary
from alteron.run.policy import load_policy, relations_under
from alteron.snapshot.store import Snapshot, read_snapshot


def diff_folders(
    corpus_dir: Path,
    baseline_dir: Path,
    candidate_dir: Path,
    folder: Path,
    profile: str,
    config_file: Path | None = None,
    regression_threshold: float | None = None,
) -> Summary:
    clear_reports(folder)
    corpus = read_corpus(corpus_dir)
    policy = load_policy(profile, config_file, regression_threshold, corpus.manifest.relations)
    return make_reports(
        read_snapshot(baseline_dir, corpus), read_snapshot(candidate_dir, corpus), corpus, policy, folder
    )


def make_reports(old: Snapshot, new: Snapshot, corpus: Corpus, policy: Policy, folder: Path) -> Summary:
    verdict = compare(old.results, new.results, relations_under(policy, corpus), policy)
    baseline, candidate = old.manifest.model_version, new.manifest.model_version
    summary = Summary(
        profile=policy.profile,
        baseline_version=baseline,
        candidate_version=candidate,
        regression_threshold=policy.regression_threshold,
        blocking_regressions=sum(row.release_blocked for row in verdict.relations),
        fairness_alerts=sum(row.status == "fairness-alert" for row in verdict.relations),
        reports_written=REPORTS,
        exit_code=EXIT_CODES[verdict.decision],
        verdict=verdict.decision,
        reason=describe(verdict, baseline, candidate, policy.regression_threshold),
        notes=list(notes_on(old.manifest, new.manifest)),
        corpus_sha256=corpus.sha256,
        baseline_fingerprint=old.manifest.model_fingerprint,
        candidate_fingerprint=new.manifest.model_fingerprint,
        relations=list(verdict.relations),
    )
    write_reports(folder, summary)
    return summary
