"""What the antonym and negation-removed relations need to reverse a short text by changing a few words.

Parsed tokens go in. Out come a word's opposites (antonym_choice), the opinion that a negation denies (negated_opinion)
and edits (token_edits). Read `remainder.py` first: both relations ask it whether the words that stay hold an opinion.
"""
