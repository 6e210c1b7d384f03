"""Running tests on both commits, each in its own environment and sandbox.

Two commits' files go in, with `Program`s to run. Each program's two outcomes come out, and the results of the project's
own tests. Read `suite.py` first, and then `program.py` and `runner.py`.
"""
