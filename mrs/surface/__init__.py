"""Relations that suit every task: they change how a text is written and leave what it says.

Each file is one relation, except these, which support them:

    sites                finding and choosing the places to edit: most relations
    capitals             sparing names: the typos, misspelling, us_uk_spelling, numbers_as_words, clitics
    typos                keyboard_typo, char_swap, char_drop, char_repeat, ocr_confusion
    clitics              contractions, homophone
    contraction_rules    contractions
    misspelling_lexicon  misspelling
    us_uk_lexicon        us_uk_spelling, and the typos, which must not make a British word
"""
