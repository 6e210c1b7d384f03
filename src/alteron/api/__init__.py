"""The door for Python: `alteron.check`.

DataFrames or files and two models go in, and a `Result` comes out. Read `check.py` first. The work is done in `run/`.
"""
