"""What runs inside the project's own interpreter.

This folder is copied there, so it imports only itself, pytest and the standard library of Python 3.9.
"""
