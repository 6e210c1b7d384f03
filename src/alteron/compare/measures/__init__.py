"""The guards of tasks whose answer is not one class: F1 for labels and entities, error and ranks for numbers.

Both versions' answers go in, and findings come out. Read `judge.py` first.
"""
