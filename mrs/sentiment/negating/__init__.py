"""The steps of the negation relation: a parsed text and its label's side go in, and edits or a `Skip` come out.

Read `claims.py` first. It splits the text into clauses, and judgement finds the opinion in each. surroundings, reach
and run_ons make sure that no opinion would outlive the negation, and wording writes the edits. word_roles and the lists
in words/ serve them all.
"""
