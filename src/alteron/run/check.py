"""Several steps in one go, with no git or DVC."""

from collections.abc import Sequence
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError
from alteron.models.spec import ModelSpec
from alteron.report.summary import Summary
from alteron.run.corpus import make_corpus
from alteron.run.diff import make_reports
from alteron.run.snapshot import make_snapshot
from alteron.snapshot.store import read_snapshot


def gate_candidate(candidate: ModelSpec, corpus: Corpus, baseline_dir: Path, policy: Policy, folder: Path) -> Summary:
    """Run the candidate afresh, and compare it with a stored snapshot of the baseline."""
    old = read_snapshot(baseline_dir, corpus)  # first, so that a bad baseline costs no inference
    candidate_dir = folder / "snapshots" / "candidate"
    if candidate_dir.resolve() == baseline_dir.resolve():
        raise AlteronError(f"{baseline_dir}: the candidate would overwrite this snapshot. Choose another --output-dir.")
    make_snapshot(candidate, corpus, candidate_dir, policy)
    return make_reports(old, read_snapshot(candidate_dir, corpus), corpus, policy, folder)


def check(
    paths: Sequence[Path], params: CorpusParams, baseline: ModelSpec, candidate: ModelSpec, policy: Policy, folder: Path
) -> Summary:
    """The whole job. The baseline runs only on the sample that the policy needs."""
    corpus = make_corpus(paths, params, folder / "corpus")
    baseline_dir = folder / "snapshots" / "baseline"
    make_snapshot(baseline, corpus, baseline_dir, policy)
    return gate_candidate(candidate, corpus, baseline_dir, policy, folder)
