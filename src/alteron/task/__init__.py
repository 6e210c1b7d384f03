"""What differs between kinds of classifier: an input's fields, the output, what is right, and what is the same answer.

A task's name goes in, and a `Task` comes out of `tasks.TASKS`. No other package tests a task's name. Read `task.py`
first. A model's own interpreter imports this package, so it uses only Python 3.9's standard library.
"""
