"""Relations that change or add words and keep what decides the label.

addition.py and opaque.py serve the relations that add something. date_swap.py has date_units.py, synonym.py has
synonym_lexicon.py, and person_swap.py and place_swap.py rest on ../names/.
"""
