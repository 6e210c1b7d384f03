"""The reports of `alteron pr`, all made from its summary.

A `PrSummary` goes in. The report folder's files come out, and the verdict in the terminal. Read `summary.py` first, and
then `files.py`.
"""
