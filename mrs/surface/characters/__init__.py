"""Relations that change a text's case, spaces, punctuation, markup or encoding. An example goes in, and edits come out.

Each file is one relation. Read whitespace.py first.
"""
