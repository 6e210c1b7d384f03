"""Relations that change a text's case, spaces, punctuation, markup or encoding. An example goes in, and edits come out.

Each file is one relation, but for dropped_accents.py, which is the part of accents.py for other languages than
English. Read whitespace.py first.
"""
