"""Hash what DVC cannot see, so that the later stages rerun exactly when they must."""

from alteron.config.params import read_params
from alteron.config.policy import DEFAULT_PROFILE
from alteron.errors import AlteronError
from alteron.pipeline.fingerprints import (
    candidate_fingerprint,
    corpus_fingerprint,
    diff_fingerprint,
    policy_fingerprint,
)
from alteron.pipeline.tracked import require_current, trackers
from alteron.run import layout
from alteron.run.exits import errors_exit_2
from alteron.run.policy import load_policy
from alteron.run.versions import candidate_model
from alteron.storage.folders import write_json

with errors_exit_2():
    params = read_params()
    policy = load_policy(DEFAULT_PROFILE)  # any profile: what is read from it here holds for all

    # `dvc repro --allow-missing` would pass on an old result if these were absent or out of date.
    candidate = candidate_model(params)
    if not (layout.SOURCES.exists() or trackers(layout.SOURCES)):
        raise AlteronError(f"{layout.SOURCES}: no such folder. Add labelled examples there.")
    require_current(layout.model(params.candidate))
    require_current(layout.SOURCES)

    of_policy = policy_fingerprint(policy)
    layout.FINGERPRINTS.mkdir(exist_ok=True)
    write_json(layout.FINGERPRINTS / "corpus.json", corpus_fingerprint(policy))
    write_json(layout.FINGERPRINTS / "candidate.json", candidate_fingerprint(params, candidate, of_policy))
    write_json(layout.FINGERPRINTS / "diff.json", diff_fingerprint(params, of_policy))
