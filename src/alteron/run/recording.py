"""Running a loaded model on a corpus, as far as a verdict needs."""

from dataclasses import replace
from itertools import islice, zip_longest

from alteron.compare.comparison import Comparison
from alteron.compare.verdict import next_request
from alteron.corpus.export import distinct_inputs
from alteron.corpus.store import Corpus
from alteron.models.cluster.shards import run_on_cluster
from alteron.models.loading import PendingModel
from alteron.models.model import Model
from alteron.models.probe import probe_model
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.results import SampleRequest
from alteron.snapshot.store import Snapshot

_PROBED = 32  # of the sources, and of each relation's follow-ups; the probe takes them in turn


def as_judged(model: Model, snapshot: Snapshot) -> Model:
    """Return the model to be run as it was for the snapshot, and under the name that the report gives it."""
    manifest = snapshot.manifest
    named = replace(model.spec, version=manifest.model_version)
    return replace(model, spec=named, stability=manifest.stability, batch_size=manifest.batch_size)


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
