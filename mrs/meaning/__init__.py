"""Relations that change or add words and keep what decides the label. An example goes in, and edits come out.

Read greeting.py first. Those that add something rest on ../addition.py and opaque.py. date_swap.py has date_units.py,
and person_swap.py and place_swap.py rest on ../names/.
"""
