"""Relations for sentiment classifiers. Each has the file of its name, and the other files support them.

negation                     negating/
antonym, negation_removed    reversing/
intensifier, diminisher      degree_sites (where an adverb can go), degree_lexicon
exclamation, emphasis_caps   stance (the side that a sentence takes)
opinion_added                nothing of its own

They share labels (the side that a label names), lexicon (the words that judge), opinion (the side that a token takes)
and scope (whether it is the writer's own verdict).
"""
