"""The first stage: what the change touches, and what it says that it is for.

Two commits go in. An `Impact`, an `Intent` and risk signals come out, and none of the project's code is run. Read
`impact.py` first.
"""
