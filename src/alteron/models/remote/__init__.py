"""Models that are asked over HTTP: model.yaml's `endpoint:` or `llm:` goes in, and a backend comes out.

Read `options.py` first, then `endpoint.py` or `llm.py`.
"""
