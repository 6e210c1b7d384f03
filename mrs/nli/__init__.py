"""Relations for natural language inference.

hypothesis_negation.py asks where "not" goes (clause.py), whom the hypothesis is about (reference.py) and whether the
label is sure to turn (support.py, implied.py). same_gender_swap.py has person_use.py. These two, tautology.py and
premise_distractor.py share sentence.py, caption.py, wording.py and kinds.py.
"""
