"""Hold the baseline to accepted.json, compare the snapshots, and write the reports.

A regression exits 0 here, so that DVC keeps the reports.
"""

import sys

from alteron.config.params import read_params
from alteron.console import say
from alteron.corpus.store import read_corpus
from alteron.pipeline.baseline import doubts, hold_to_acceptance, whole_figures
from alteron.pipeline.evidence_hashes import SEARCH_SETTINGS, hash_records, hash_snapshots
from alteron.pipeline.gate_changes import gate_changes
from alteron.pipeline.record import read_acceptance
from alteron.pipeline.searching import checked_search
from alteron.pipeline.stamps import read_stamp
from alteron.report.files import REPORTS
from alteron.report.ledger import read_ledger
from alteron.run import layout
from alteron.run.baselines import Baselines
from alteron.run.diff import PipelineRecords, make_reports
from alteron.run.exits import errors_exit_2
from alteron.run.policy import load_policy
from alteron.snapshot.store import read_snapshot

with errors_exit_2():
    [profile] = sys.argv[1:]
    params, corpus, policy = read_params(), read_corpus(layout.CORPUS), load_policy(profile)
    accepted = Baselines.read(corpus, layout.snapshot(params.baseline), layout.snapshot(params.reference))
    candidate = read_snapshot(layout.snapshot(params.candidate, profile), corpus)

    before, ledger = read_acceptance(), read_ledger(layout.LEDGER)
    record = hold_to_acceptance(before, params, accepted, corpus, ledger, read_stamp("diff") or "")
    search = checked_search(params, profile, accepted.baseline)
    records = PipelineRecords(
        history=ledger,
        whole_baseline=whole_figures(accepted.baseline, corpus, policy, ledger),
        gate_changes=list(gate_changes(record, params, policy, corpus)),
        doubts=list(doubts(before, accepted.baseline.manifest, candidate.manifest, bool(ledger))),
        hashes=hash_records(record) | hash_snapshots(params, profile) | {SEARCH_SETTINGS: search.settings},
        searched=search.provenance,
        files=[name for name in REPORTS if name in layout.PIPELINE.read_text("utf-8", "replace")],
    )
    make_reports(corpus, accepted, candidate, search.results, policy, layout.reports(profile), records)
    if record != before:
        record.save()
        say(f"Recorded {params.baseline} as accepted. Commit {layout.ACCEPTED}.")
