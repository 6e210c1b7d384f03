"""Why pairs and sources broke: the causes that the failures share, and the smallest examples of them.

The cases of a finished run (`cases.gather`) and a `Bench` with both models go in, and an `Explanation` comes out. Read
`analysis.py` first. Causes are found by `traits.py`, `groups.py`, `experiments.py` and `causes.py`, in that order, and
examples by `shrink.py`.
"""
