"""`alteron pr`: the same tests on two commits of a Python project, and a verdict on what differs."""
