"""Run an accepted version on the whole corpus, and store its snapshot."""

import sys

from alteron.config.params import read_params
from alteron.corpus.store import read_corpus
from alteron.models.cluster.executor import open_executor
from alteron.pipeline.tracked import locked_stages
from alteron.run import layout
from alteron.run.exits import errors_exit_2
from alteron.run.policy import any_profile_searches
from alteron.run.snapshot import snapshot_whole
from alteron.run.versions import accepted_model

with errors_exit_2(), open_executor() as cluster:
    [version] = sys.argv[1:]
    recorded_before = f"snapshot@{version}" in locked_stages()

    spec = accepted_model(read_params(), version).on(cluster)
    snapshot_whole(spec, read_corpus(layout.CORPUS), layout.snapshot(version), any_profile_searches(), recorded_before)
