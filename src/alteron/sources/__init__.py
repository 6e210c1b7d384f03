"""Users' labelled examples: read from files, pooled, and each either kept or accounted for.

Files, folders, Hugging Face data sets and DataFrames go in. A `Pool` of distinct sources comes out, with the reason for
each row that was dropped. Read `pool.py` first. `examples.py` turns one data set's rows into sources, and `formats.py`
picks the reader for a file's format. `layouts/` knows annotation tools' files, and `labels/` each task's labels.
"""
