"""The engine that runs metamorphic relations. The built-in relations themselves are in mrs/.

A registry's entries and an example go in. Follow-ups come out, or the reason why there are none. Read `interface.py`
first, then `registry.py` and `applying.py`. `spans.py` says which text a relation may edit, and `expectations.py`
whether a model passes a pair.
"""
