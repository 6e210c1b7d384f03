"""Relations that write a word in another way, right or wrong. An example goes in, and edits come out.

Read char_swap.py first. Each file is one relation, except these, which support them:

    typos              keyboard_typo, char_swap, char_drop, char_repeat, ocr_confusion
    clitics            contractions, homophone
    contraction_rules  contractions
    us_uk_words        us_uk_spelling, and the typos, which must not make a British word
"""
