"""Sharing a model's work out over Ray: a probed `Model` goes in, and one that runs on Ray's workers comes out.

Read `executor.py` first, then `shards.py`. `pool.py` hands the shards out, and `actor.py` runs in each worker.
"""
