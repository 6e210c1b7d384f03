"""What the DVC pipeline needs beyond a comparison: knowing when to rerun, and refusing a pass by accident.

A project's folder goes in. Out come its fingerprints, its accepted.json and a confirmed verdict. Read dvc.yaml and the
scripts in stages/ first, then `record.py`. In the order of a run:

- The fingerprint stage hashes what DVC cannot see (`fingerprints.py`), and asks DVC whether the candidate and the data
  are the ones on record (`tracked.py`). Later stages read its stamps (`stamps.py`) and keep notes in `lock.py`.
- `record.py` is accepted.json: the accepted baseline's hashes and answers, and the policy and data of that day.
- The diff stage holds the project to that record. A baseline that has changed is an error (`baseline.py`). A policy
  or data that have changed are named in the report (`gate_changes.py`).
- The report keeps the hashes of what it rests on (`evidence_hashes.py`). The gate stage checks it against the disk,
  and gives no verdict on a stale one (`evidence.py`).
- `alteron accept` runs that gate, makes the candidate the baseline, and writes the next record (`accept.py`).

`init/` sets a pipeline up, from the files in `templates/`.
"""
