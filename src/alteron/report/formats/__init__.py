"""One module for each form that a report takes: terminal, Markdown, JUnit, CSV, and the pages in `pages/`.

A summary, a report's contents or an explanation goes in, and text comes out. Read `terminal.py` first.
"""
