"""What runs inside the project's own interpreter.

Jobs go in as JSON, and what the project's code did comes out as JSON, in the forms of `execute/replies.py`. Read
`server.py` first, which runs generated tests, and then `suite.py`, which runs the project's own. This folder is copied
beside each commit, so it imports only itself, pytest and the standard library of Python 3.9.
"""
