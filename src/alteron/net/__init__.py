"""Talking to a server that a user has named, without giving it, or a log, a key that it should not have.

URLs and headers with ${NAME} variables go in. Responses come out, and messages with the keys hidden. Read `keys.py`
first.
"""
