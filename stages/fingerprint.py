"""Hash what DVC cannot see, so that the later stages rerun exactly when they must."""

from alteron.config.params import read_params
from alteron.config.policy import DEFAULT_PROFILE
from alteron.models.spec import from_parts
from alteron.run import layout
from alteron.run.exits import errors_exit_2
from alteron.run.fingerprints import candidate_fingerprint, corpus_fingerprint, diff_fingerprint
from alteron.run.policy import load_policy
from alteron.storage.folders import write_json

with errors_exit_2():
    params = read_params()
    load_policy(DEFAULT_PROFILE)  # a typo in alteron.yaml should not wait for the models to run
    # This fails without the candidate. `dvc repro --allow-missing` would otherwise pass it on an old result.
    candidate = from_parts(params.candidate, layout.model(params.candidate))

    layout.FINGERPRINTS.mkdir(exist_ok=True)
    write_json(layout.FINGERPRINTS / "corpus.json", corpus_fingerprint())
    write_json(layout.FINGERPRINTS / "candidate.json", candidate_fingerprint(candidate))
    write_json(layout.FINGERPRINTS / "diff.json", diff_fingerprint())
