"""A verdict as files for machines and as text and pages for people.

A `ReportContents` goes in, and a folder of reports comes out. Read `files.py` first. `wording/` chooses what is said,
and `formats/` lays it out. The ledger of accepted versions is read and written here too.
"""
