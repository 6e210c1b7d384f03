"""The pages for a browser, each one self-contained file.

A report's contents or an explanation goes in, and HTML comes out. Read `report.py` first. The words are in
`templates/`.
"""
