"""Relations that change or add words and keep what decides the label.

Those that add something rest on ../addition.py and opaque.py. date_swap.py has date_units.py, synonym.py has
synonym_lexicon.py, and person_swap.py and place_swap.py rest on ../names/.
"""
