"""Run the candidate on a profile's sample."""

import sys

from alteron.config.params import read_params
from alteron.corpus.store import read_corpus
from alteron.models.spec import from_parts
from alteron.run import layout
from alteron.run.exits import errors_exit_2
from alteron.run.policy import load_policy
from alteron.run.snapshot import make_snapshot

with errors_exit_2():
    [profile] = sys.argv[1:]
    version = read_params().candidate

    spec = from_parts(version, layout.model(version))
    make_snapshot(spec, read_corpus(layout.CORPUS), layout.snapshot(version, profile), load_policy(profile))
