"""From a model and a corpus to a snapshot folder."""

from itertools import islice, zip_longest
from pathlib import Path

from alteron.compare.comparison import Comparison
from alteron.compare.verdict import next_request
from alteron.config.policy import Policy
from alteron.console import say
from alteron.corpus.export import distinct_inputs
from alteron.corpus.store import Corpus
from alteron.models.cluster.shards import run_on_cluster
from alteron.models.loading import PendingModel, start_model
from alteron.models.probe import probe_model
from alteron.models.spec import ModelSpec
from alteron.run.baselines import Baselines
from alteron.run.policy import comparison_for
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.results import SampleRequest
from alteron.snapshot.store import Snapshot
from alteron.snapshot.writing import require_room, write_snapshot

_PROBED = 32  # of the sources, and of each relation's follow-ups; the probe takes them in turn


def start_recording(started: PendingModel, corpus: Corpus) -> Recorder:
    """Wait for the model to load, probe it, and return a recorder of its answers."""
    model = started(corpus)
    if model.spec.options.predictions:  # a file that lacks any input was made for another corpus
        model.predict(distinct_inputs(corpus))
    firsts = (islice(corpus.iter_pairs(mr_id), _PROBED) for mr_id in corpus.manifest.relations)
    followups = [[pair.followup for pair in pairs] for pairs in firsts]
    columns = [[source.texts for source in corpus.sources[:_PROBED]], *followups]
    sample = [texts for row in zip_longest(*columns) for texts in row if texts]
    return Recorder(corpus, run_on_cluster(probe_model(model, sample), sample))


def record_sample(old: Snapshot | Recorder, new: Recorder, comparison: Comparison, role: str = "baseline") -> None:
    """Run `new`, and `old` too if it is a live model, on more and more pairs until there is enough for a verdict.

    `role` says whether `old` is the baseline or the reference.
    """
    last = None
    request: SampleRequest | None = SampleRequest(dict.fromkeys(comparison.relations, 0))
    # A request comes twice only if a stored snapshot is too short to meet it. The diff then says so.
    while request and request != last:
        if isinstance(old, Recorder):
            old.record(request)
        new.record(request)
        last, request = request, next_request(old.results, new.results, comparison, role)


def save_snapshot(recorder: Recorder, folder: Path, recomputed: bool = False) -> None:
    """Write a recorder's answers into `folder` as a snapshot, and print how many sources and pairs it holds."""
    manifest = write_snapshot(folder, recorder, recomputed)
    pairs = sum(map(len, recorder.results.pairs.values()))
    cut = f" {manifest.n_truncated:,} inputs were truncated." if manifest.n_truncated else ""
    say(f"Snapshot of {manifest.model_version} in {folder}: {manifest.n_sources:,} sources, {pairs:,} pairs.{cut}")


def snapshot_whole(spec: ModelSpec, corpus: Corpus, folder: Path, recomputed: bool = False) -> None:
    """Run a model on every source and pair of the corpus, and write its snapshot into `folder`."""
    require_room(folder, corpus)
    with start_model(spec) as started:
        recorder = start_recording(started, corpus)
        recorder.record_all()
        save_snapshot(recorder, folder, recomputed)


def snapshot_sample(spec: ModelSpec, corpus: Corpus, accepted: Baselines, policy: Policy, folder: Path) -> None:
    """Run a candidate on as much of the corpus as a verdict needs, and write its snapshot into `folder`."""
    require_room(folder, corpus)
    comparison = comparison_for(spec.version, corpus, policy)
    with start_model(spec) as started:
        recorder = start_recording(started, corpus)
        record_sample(accepted.baseline, recorder, comparison)
        if accepted.reference:
            record_sample(accepted.reference, recorder, comparison, "reference")
        save_snapshot(recorder, folder)
