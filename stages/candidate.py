"""Run the candidate on the corpus until the profile has enough for a verdict, and store its snapshot."""

import sys

from alteron.config.params import read_params
from alteron.corpus.store import read_corpus
from alteron.models.cluster.executor import open_executor
from alteron.pipeline.lock import PipelineLock
from alteron.pipeline.searching import has_search_stage
from alteron.pipeline.stamps import read_stamp
from alteron.run import layout
from alteron.run.baselines import Baselines
from alteron.run.exits import errors_exit_2
from alteron.run.policy import load_policy
from alteron.run.snapshot import snapshot_sample
from alteron.run.versions import candidate_model, other_models
from alteron.snapshot.store import SnapshotManifest

with errors_exit_2(), open_executor() as cluster:
    [profile] = sys.argv[1:]
    params, corpus = read_params(), read_corpus(layout.CORPUS)

    spec = candidate_model(params).on(cluster)
    accepted = Baselines.read(corpus, layout.snapshot(params.baseline), layout.snapshot(params.reference))
    folder = layout.snapshot(params.candidate, profile)
    snapshot_sample(
        spec, corpus, accepted, load_policy(profile), folder, None if has_search_stage() else other_models(params)
    )
    PipelineLock.update(
        candidate_reads=SnapshotManifest.read(folder).provenance.reads, candidate_stamp=read_stamp("candidate")
    )
