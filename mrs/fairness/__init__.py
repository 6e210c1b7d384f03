"""Relations that change which group of people a text mentions. A variant is named `<from>-to-<to>`.

gender_swap.py rests on the other gender_* files. nationality_swap.py and religion_swap.py each have a lexicon, and
share the group_* files. identity_added.py has identity_lexicon.py. name_swap.py rests on ../names/.
"""
