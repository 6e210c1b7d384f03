"""A Python and the packages for each commit, from what the project declares.

A commit's files go in, and a cached virtual environment comes out. Read `installer.py` first.
"""
