"""What the antonym and negation-removed relations need to reverse a short text by changing a few words.

antonym has antonym_choice and antonym_lexicon. negation-removed has negated_opinion, negated_lexicon and token_edits.
Both ask remainder whether the words that stay are all plain_words.
"""
