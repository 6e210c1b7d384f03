"""A table's label columns as answers of a task: classes, sets of labels, numbers or entities.

A column is read whole, since one cell seldom shows how it is written: 0,15 may be a number or two labels. Read
`reading.py` first.
"""
