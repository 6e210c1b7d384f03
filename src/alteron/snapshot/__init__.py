"""A snapshot: one model version's answers on a corpus, or on a prefix of each of its relations.

A corpus and a model go into a `Recorder`, and `Results` come out. `writing.py` stores them as a folder of tables with a
manifest, and `store.py` reads that back and checks it. Read `results.py` first, then `recorder.py`.
"""
