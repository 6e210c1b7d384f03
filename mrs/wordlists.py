"""Reading word lists: a few words from a string, and longer lists from the data files in a package's words/ folder.

A data file is UTF-8 and has an entry a line. Blank lines, and lines that start with #, are skipped.
"""

from pathlib import Path


def read_words(beside: str, name: str) -> tuple[str, ...]:
    """Return the entries of words/NAME.txt, in order. `beside` is the `__file__` of a module next to that folder."""
    lines = Path(beside).with_name("words").joinpath(f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


def read_rows(beside: str, name: str) -> list[list[str]]:
    """Return the entries of words/NAME.txt, each split into its cells at every "|"."""
    return [[cell.strip() for cell in entry.split("|")] for entry in read_words(beside, name)]


def read_by_language(beside: str, name: str) -> dict[str, list[str]]:
    """Return the rows of words/NAME.txt without their first cell, under each language's code that this cell holds."""
    return {language: cells for languages, *cells in read_rows(beside, name) for language in languages.split()}


def word_set(text: str) -> frozenset[str]:
    """Return the words of a string, which spaces separate."""
    return frozenset(text.split())


def word_pairs(text: str) -> dict[str, str]:
    """Read "a/b c/d" as a mapping from a to b and from c to d."""
    return dict(pair.split("/") for pair in text.split())
