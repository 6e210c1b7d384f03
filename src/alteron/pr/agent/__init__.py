"""What runs inside the project's own interpreter.

Jobs go in as JSON, and what the project's code did comes out as JSON, in the forms of `execute/replies.py`. Read
`suite.py` first, which runs the project's own tests, then `server.py`, which runs generated ones, and `hosting.py`,
which runs those in the place of the project's. This folder is copied beside each commit, so it imports only itself,
pytest and the standard library of Python 3.9.
"""
