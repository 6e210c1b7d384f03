"""Names of people and places, for person-swap, name-swap and place-swap.

finding.py finds any proper name. people.py picks a person and renames them. The fairness relations read the two
lexicons too, to learn what would give a swap away.
"""
