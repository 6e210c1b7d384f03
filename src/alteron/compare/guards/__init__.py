"""The guards: what is judged on the unedited sources, beside the relations.

Both versions' answers go in, and findings come out, with sentences on their causes. Read `accuracy.py` first.
"""
