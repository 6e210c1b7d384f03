"""Relations that suit every task: they change how a text is written and leave what it says.

An example goes in, and edits come out. characters/ changes case, spaces, punctuation and encoding, and spelling/ how a
word is spelt. Read sites.py first: it finds and chooses the places to edit. case_clues.py helps to spare names.
"""
