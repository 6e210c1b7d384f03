"""Ask both versions new questions, to find inputs on which they differ, and store their answers."""

import sys

from alteron.config.params import read_params
from alteron.corpus.store import read_corpus
from alteron.models.cluster.executor import open_executor
from alteron.pipeline.lock import PipelineLock
from alteron.run import layout
from alteron.run.baselines import Baselines
from alteron.run.exits import errors_exit_2
from alteron.run.policy import load_policy
from alteron.run.search import search_candidate
from alteron.run.versions import candidate_model, other_models
from alteron.snapshot.store import read_snapshot

with errors_exit_2(), open_executor() as cluster:
    [profile] = sys.argv[1:]
    params, corpus = read_params(), read_corpus(layout.CORPUS)

    spec = candidate_model(params).on(cluster)
    accepted = Baselines.read(corpus, layout.snapshot(params.baseline), layout.snapshot(params.reference))
    snapshot = read_snapshot(layout.snapshot(params.candidate, profile), corpus)
    record = search_candidate(spec, snapshot, accepted, corpus, load_policy(profile), other_models(params))

    folder = layout.search(params.candidate, profile)
    folder.mkdir(parents=True, exist_ok=True)
    record.write(folder)
    if record.provenance:
        PipelineLock.update(candidate_reads=PipelineLock.read().candidate_reads | record.provenance.reads)
