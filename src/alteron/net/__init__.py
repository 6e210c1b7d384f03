"""Talking to a server that a user has named, without giving it, or a log, a key that it should not have."""
