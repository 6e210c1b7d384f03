"""The fourth stage: from two outcomes of a test to a finding, an intended change, or noise.

The trials of generated tests and the results of the project's own go in. `Findings` come out, with a reproducer for
each regression. Read `findings.py` first, and then `rules.py`.
"""
