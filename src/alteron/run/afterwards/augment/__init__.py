"""`alteron augment`: labelled examples to retrain on.

A finished run and training data go in, and a file of labelled follow-ups comes out. Read `examples.py` first.
"""
