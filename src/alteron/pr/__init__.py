"""`alteron pr`: the same tests on two commits of a Python project, and a verdict on what differs.

A repository and two refs go in, and a `PrSummary` comes out, with a folder of reports. Read `gate.py` first. It runs
`change/`, `prepare.py`, `surface.py`, `oracles.py`, `generate/` or `llm/`, `judge/`, `verdict.py` and `reports/`.
"""
