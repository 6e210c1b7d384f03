"""Relations for natural language inference. A parsed premise and hypothesis go in, and edits come out.

Read tautology.py first. hypothesis_negation.py asks where "not" goes (clause.py), whom the hypothesis is about
(reference.py) and whether the label is sure to turn (support.py). same_gender_swap.py has person_use.py. These three
and premise_distractor.py share sentence.py, caption.py, wording.py and kinds.py.
"""
