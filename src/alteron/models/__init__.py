"""Classifiers of any kind behind one interface: a `ModelSpec` and inputs go in, and checked outputs come out.

Read `model.py` first. `recognise.py` recognises what a user named, `loading.py` starts it as a `Model`, and `probe.py`
finds out whether it repeats itself. A local model runs `backends/` in a process from `worker/`; one behind HTTP is in
`remote/`.
"""
