"""From a model and a corpus to a snapshot folder."""

from pathlib import Path

from alteron.compare.verdict import sample_sizes
from alteron.config.policy import Policy
from alteron.console import say
from alteron.corpus.store import Corpus
from alteron.models.model import open_model
from alteron.models.spec import ModelSpec
from alteron.run.policy import relations_under
from alteron.snapshot.record import Recorder
from alteron.snapshot.store import write_snapshot


def make_snapshot(
    spec: ModelSpec, corpus: Corpus, folder: Path, policy: Policy | None = None, recomputed: bool = False
) -> None:
    """Run the model on as much of the corpus as the policy asks for, or on all of it without one."""
    sizes = policy and sample_sizes(relations_under(policy, corpus), policy)
    with open_model(spec, corpus.manifest.labels) as model:
        recorder = Recorder(corpus, model)
        results = recorder.record(sizes) if sizes else recorder.record_all()
    manifest = write_snapshot(folder, results, corpus, model, recomputed)
    pairs = sum(map(len, results.pairs.values()))
    cut = f" {manifest.n_truncated:,} inputs were truncated." if manifest.n_truncated else ""
    say(f"Snapshot of {spec.version} in {folder}: {manifest.n_sources:,} sources, {pairs:,} pairs.{cut}")
