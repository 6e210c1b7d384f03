"""The process in which a local model runs: requests go in, and results come out with the files that were touched.

Read `process.py` first, which starts and asks it. It runs `main.py`, and then `server.py`.
"""
