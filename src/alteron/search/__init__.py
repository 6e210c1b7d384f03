"""Asking both versions of a model about inputs that are not in the corpus, within a budget of calls.

Two loaded models and new inputs go into a `Bench`, and their answers come out. A `Trial` says whether a version passes
a source or a pair. Read `trial.py` first, then `bench.py`. `explain/` builds on both, and they import nothing from it.
"""
