"""From models to a verdict in one go, with no git or DVC: the jobs behind `check`, `diff` and `alteron-ci`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from alteron.compare.comparison import Comparison
from alteron.compare.matching import pair_up
from alteron.compare.relations import likely_limit, sample_limit
from alteron.compare.verdict import choose_sample
from alteron.config.params import CorpusParams
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError
from alteron.models.loading import PendingModel, start_model
from alteron.models.sharing import share_answers
from alteron.models.spec import ModelSpec
from alteron.report.contents import ReportContents
from alteron.report.files import claim_reports
from alteron.report.summary import Summary
from alteron.run.baselines import Baselines
from alteron.run.corpus import CorpusMaker
from alteron.run.diff import make_reports
from alteron.run.layout import BASELINE_SNAPSHOT, CANDIDATE_SNAPSHOT, CHECK_CORPUS
from alteron.run.policy import comparison_for
from alteron.run.recording import record_sample, start_recording
from alteron.run.search import search_both, search_of_snapshots
from alteron.run.snapshot import save_snapshot, snapshot_sample
from alteron.run.versions import OtherModels
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.store import read_snapshot
from alteron.snapshot.writing import require_room, supersede
from alteron.sources.pool import Data
from alteron.storage.staging import claim
from alteron.task.tasks import TASKS

_FEWEST_TIMED = 100  # inputs


@contextmanager
def start_over(folder: Path, *inputs: Path | None, with_baseline: bool = False) -> Iterator[None]:
    """Lock an output folder for a run, delete its old reports, and mark its candidate's snapshot as untrusted.

    Whatever goes wrong next, those cannot be taken for this run's. `with_baseline` also locks the corpus's and the
    baseline's subfolders. Fail if one of `inputs`, the stored snapshots, is where the candidate's will be written.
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
    candidate: ModelSpec, others: OtherModels, corpus: Corpus, accepted: Baselines, policy: Policy, folder: Path
) -> Summary:
    """Run the candidate, compare it with stored snapshots, write its snapshot and reports, and return the summary."""
    snapshot_sample(candidate, corpus, accepted, policy, folder / CANDIDATE_SNAPSHOT, others)
    return diff_snapshots(corpus, accepted, folder / CANDIDATE_SNAPSHOT, policy, folder).summary


def diff_snapshots(
    corpus: Corpus, accepted: Baselines, candidate_dir: Path, policy: Policy, folder: Path
) -> ReportContents:
    """Compare stored snapshots, with the search that the candidate's holds or allows, and write the reports."""
    new = read_snapshot(candidate_dir, corpus)
    search = search_of_snapshots(accepted.baseline, new, corpus, policy)
    return make_reports(corpus, accepted, new, search, policy, folder)


def check(
    data: Sequence[Data],
    params: CorpusParams,
    baseline: ModelSpec,
    candidate: ModelSpec,
    policy: Policy,
    folder: Path,
    siblings: Sequence[ModelSpec] = (),
    unlabelled: Sequence[Data] = (),
) -> ReportContents:
    """Make a corpus, run and search both models, write it all into `folder`, and return the reports' contents.

    The two models run side by side, so neither runs on more than the policy needs, and few other pairs are made.
    """
    if baseline.version == candidate.version:
        baseline = replace(baseline, version=f"earlier {baseline.version}")
    task = TASKS[params.task]
    with start_model(baseline, task) as started_old, start_model(candidate, task) as started_new:
        maker = CorpusMaker(data, params, policy.slice_columns, folder / CHECK_CORPUS, unlabelled=unlabelled)
        corpus = maker.make(likely_limit(policy))
        return compare_models(started_old, started_new, corpus, policy, folder, siblings, maker)


def compare_models(
    baseline: PendingModel,
    candidate: PendingModel,
    corpus: Corpus,
    policy: Policy,
    folder: Path,
    siblings: Sequence[ModelSpec] = (),
    maker: CorpusMaker | None = None,
) -> ReportContents:
    """Run and search two models that have been started, write their snapshots and reports, and return the latter.

    `maker` made the corpus, and extends it if the verdict needs more pairs than it has.
    """
    require_room(folder / BASELINE_SNAPSHOT, corpus)
    require_room(folder / CANDIDATE_SNAPSHOT, corpus)
    comparison_for("", corpus, policy)  # a policy that does not fit the corpus fails before any model has run
    old, new = start_recording(baseline, corpus), start_recording(candidate, corpus)
    is_shared = share_answers(old.model, new.model)
    for recorder in old, new:
        recorder.model.usage.n_run, recorder.model.usage.seconds = 0, 0
    comparison = _record_enough(old, new, policy, maker)
    corpus, seconds = new.corpus, None if is_shared else _seconds_per_input(old, new)
    if new.model.stability == "random" and old.model.stability != "random":
        old.turns_out_random()  # the candidate is not to be blamed for what the probe missed in the baseline
    search = search_both(old, new, comparison, siblings)
    save_snapshot(old, folder / BASELINE_SNAPSHOT)
    save_snapshot(new, folder / CANDIDATE_SNAPSHOT, search=search)
    accepted = Baselines.read(corpus, folder / BASELINE_SNAPSHOT)
    contents = diff_snapshots(corpus, accepted, folder / CANDIDATE_SNAPSHOT, policy, folder)
    return replace(contents, seconds_per_input=seconds)


def _record_enough(old: Recorder, new: Recorder, policy: Policy, maker: CorpusMaker | None) -> Comparison:
    """Run both versions until there is enough for a verdict, with more pairs for any relation that runs out of them."""
    while True:
        comparison = comparison_for(new.model.spec.version, new.corpus, policy)
        record_sample(old, new, comparison)
        if not (maker and any(info.unfinished for info in comparison.relations.values())):
            return comparison
        ran_out = choose_sample(pair_up(old.results, new.results, comparison), comparison).ran_out(comparison)
        if not ran_out:
            return comparison
        old.corpus = new.corpus = maker.extend(ran_out, sample_limit(policy))


def _seconds_per_input(old: Recorder, new: Recorder) -> tuple[float, float] | None:
    """Return each version's seconds for an input so far, or None if one ran too few itself."""
    before, after = old.model.usage, new.model.usage
    if min(before.n_run, after.n_run) < _FEWEST_TIMED:
        return None
    return before.seconds / before.n_run, after.seconds / after.n_run
