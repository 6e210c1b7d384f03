"""Relations for sentiment classifiers: a labelled text goes in, and edits or a reason to skip it come out.

Each relation has the file of its name, and the other files support them. Read `exclamation.py` first.

    negation                     negating/
    antonym, negation_removed    reversing/
    intensifier, diminisher      degree_sites (where an adverb can go)
    exclamation, emphasis_caps   stance (the side that a sentence takes)
    opinion_added                nothing of its own

A side is POSITIVE (1) for praise, NEGATIVE (-1) for complaint, or 0 for neither. The relations share labels (the side
that a label names), polarity (the side that a token takes), scope (whether it is the writer's own verdict) and
vocabulary (the word lists in words/ that several use).
"""
