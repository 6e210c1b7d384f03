"""Several steps in one go, with no git or DVC."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError
from alteron.models.loading import start_model
from alteron.models.spec import ModelSpec
from alteron.report.files import claim_reports
from alteron.report.summary import Summary
from alteron.run.baselines import Baselines
from alteron.run.corpus import make_corpus
from alteron.run.diff import make_reports
from alteron.run.layout import BASELINE_SNAPSHOT, CANDIDATE_SNAPSHOT, CHECK_CORPUS
from alteron.run.policy import comparison_for
from alteron.run.snapshot import record_sample, save, snapshot_sample, start_recording
from alteron.snapshot.writing import require_room, supersede
from alteron.sources.pool import Data
from alteron.storage.staging import claim


@contextmanager
def start_over(folder: Path, *inputs: Path | None, with_baseline: bool = False) -> Iterator[None]:
    """Lock the folder and the subfolders that this run writes: the candidate's, or the corpus's and baseline's too.

    Whatever goes wrong next, the folder's earlier verdict and candidate cannot be taken for this run's.
    """
    with claim_reports(folder), ExitStack() as stack:
        for stored in inputs:
            if stored and stored.resolve() == (folder / CANDIDATE_SNAPSHOT).resolve():
                raise AlteronError(
                    f"{stored}: the candidate would overwrite this snapshot. Choose another --output-dir."
                )
        stack.enter_context(supersede(folder / CANDIDATE_SNAPSHOT))
        if with_baseline:
            stack.enter_context(claim(folder / CHECK_CORPUS))
            stack.enter_context(claim(folder / BASELINE_SNAPSHOT))
        yield


def gate_candidate(
    candidate: ModelSpec, corpus: Corpus, baseline_dir: Path, reference_dir: Path | None, policy: Policy, folder: Path
) -> Summary:
    """Run the candidate afresh, and compare it with stored snapshots."""
    accepted = Baselines.read(corpus, baseline_dir, reference_dir)
    snapshot_sample(candidate, corpus, accepted, policy, folder / CANDIDATE_SNAPSHOT)
    return make_reports(corpus, accepted, folder / CANDIDATE_SNAPSHOT, policy, folder)


def check(
    data: Sequence[Data], params: CorpusParams, baseline: ModelSpec, candidate: ModelSpec, policy: Policy, folder: Path
) -> Summary:
    """The whole job. The two models run side by side, so neither runs on more than the policy needs."""
    if baseline.version == candidate.version:
        baseline = replace(baseline, version=f"earlier {baseline.version}")
    with start_model(baseline) as started_old, start_model(candidate) as started_new:
        corpus = make_corpus(data, params, policy.slice_columns, folder / CHECK_CORPUS)
        require_room(folder / BASELINE_SNAPSHOT, corpus)
        require_room(folder / CANDIDATE_SNAPSHOT, corpus)
        comparison = comparison_for(candidate.version, corpus, policy)
        old, new = start_recording(started_old, corpus), start_recording(started_new, corpus)
        record_sample(old, new, comparison)
        save(old, folder / BASELINE_SNAPSHOT)
        save(new, folder / CANDIDATE_SNAPSHOT)
    return make_reports(
        corpus, Baselines.read(corpus, folder / BASELINE_SNAPSHOT), folder / CANDIDATE_SNAPSHOT, policy, folder
    )
