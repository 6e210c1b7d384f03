"""The steps of the negation relation.

claims splits the text into clauses, and judgement finds the opinion in each. surroundings, reach and run_ons make
sure that no opinion would outlive the negation, and wording writes the edits. word_tests and predicate_lexicon serve
them all.
"""
