"""Compare the snapshots. A regression exits 0 here, so that DVC keeps the reports."""

import sys

from alteron.config.params import read_params
from alteron.corpus.store import read_corpus
from alteron.report.ledger import read_ledger
from alteron.run import layout
from alteron.run.accepted import Accepted, require_as_accepted
from alteron.run.diff import make_reports
from alteron.run.policy import load_policy
from alteron.run.stage import stage

with stage():
    [profile] = sys.argv[1:]
    params, corpus = read_params(), read_corpus(layout.CORPUS)

    accepted = Accepted.read(corpus, layout.snapshot(params.baseline), layout.snapshot(params.reference))
    require_as_accepted(accepted, params.candidate)
    candidate = layout.snapshot(params.candidate, profile)
    make_reports(corpus, accepted, candidate, load_policy(profile), layout.reports(profile), read_ledger(layout.LEDGER))
