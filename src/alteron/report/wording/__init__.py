"""What the reports say, whatever their format.

Findings and changed pairs go in. Sentences, table cells and excerpts come out, not yet escaped for any format. Read
`sentence.py` first, and then `overview.py`.
"""
