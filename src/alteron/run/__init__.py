"""Whole jobs. The command line, `alteron.check` and the pipeline's stages are thin doors to these.

Data, models and a policy go in, and folders come out: a corpus, snapshots and reports. Read `check.py` first, which
runs `corpus.py`, `snapshot.py` and `diff.py` in turn.
"""
