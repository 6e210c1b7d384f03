"""Names of people and places, for person-swap, name-swap and place-swap. Texts go in, and the names in them come out.

Read finding.py first: it finds any proper name. people.py picks a person and renames them. known_names.py and
known_places.py load the lists in words/, which the fairness relations read too, to learn what would give a swap away.
"""
