"""The code that runs a local model: a `Recipe` and inputs go in, and outputs in the model's own labels come out.

Read `host.py` first. All of it runs in the model's own interpreter, so it keeps to Python 3.9, and imports only the
standard library, the model's framework, `alteron.errors`, and the inputs and output of `alteron.task`.
"""
