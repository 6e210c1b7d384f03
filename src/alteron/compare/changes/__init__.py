"""The pairs whose outcome changed between two versions, which reports list and `explain` starts from.

Both versions' results and a verdict go in, and `ChangedPair`s come out. Read `find_changes.py` first.
"""
