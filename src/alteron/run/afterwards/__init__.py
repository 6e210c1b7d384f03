"""The jobs that follow a verdict: `explain`, `augment` and `relations keep`.

A finished run's folder goes in, and a page, training rows or a new relation come out. Read `finished.py` first.
"""
