"""One short file for each stage of dvc.yaml."""

import atexit
import gc

# Two stages run on every `dvc repro`. Most of their time goes on imports, which make many objects and little garbage.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
