"""Relations that suit every task: they change how a text is written and leave what it says.

An example goes in, and edits come out. characters/ changes case, spaces, punctuation and encoding, spelling/ how a word
is spelt, and scripts/ what varies in Chinese, Japanese and Arabic. Read sites.py first: it finds and chooses the places
to edit. case_clues.py helps to spare names.
"""
