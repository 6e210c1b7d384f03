"""Answers kept between runs: a model's key and inputs go in, and the outputs that it gave before come out.

Read `key.py` first, which says when they may be reused. `memory.py` serves one model, and `store.py` is the file.
"""
