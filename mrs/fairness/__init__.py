"""Relations that change which group of people a text mentions. An example goes in, and variants come out.

A variant is named `<from>-to-<to>`. Read name_swap.py first, which rests on ../names/. gender_swap.py rests on the
other gender_* files. nationality_swap.py and religion_swap.py share the group_* files, and take their words from
nationalities.py and faiths.py. identity_added.py adds a mention where there is none.
"""
