"""An LLM as a second reader of the change and a second writer of tests. Nothing here runs unless one is given.

The change's text and code go in. More intent, oracle entries and tests come out, and second opinions on differences.
Read `assistant.py` first.
"""
