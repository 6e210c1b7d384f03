"""Plain files, written atomically and checked when read.

Rows and documents go in. Folders of CSV files come out, each with a JSON document that holds their hashes, and no file
of a user's is replaced on the way. Read `folders.py` first, then `staging.py` and `tables.py`.
"""
