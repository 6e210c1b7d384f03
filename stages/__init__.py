"""One short script for each stage of dvc.yaml, run as `python -m alteron.stages.NAME` in the project's folder.

params.yaml, alteron.yaml, data/sources and models/ go in, and reports/ and an exit status come out. Read them in the
order in which they run: fingerprint, corpus, snapshot, candidate, search, diff, gate.
"""

import atexit
import gc

# Two stages run on every `dvc repro`. Most of their time goes on imports, which make many objects and little garbage.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
