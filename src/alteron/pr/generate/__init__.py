"""The third stage: tests, built in. They assert nothing, since the base is the oracle of their results.

The change, its oracles and the project's own tests go in. `Program`s come out, which `search.py` runs on both commits
as they are made. Read `built_in.py` first.
"""
