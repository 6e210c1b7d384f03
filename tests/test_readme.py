"""The README's figures and sample output, held to the pages that they come from."""

import re

from alteron.relations.registry import read_registry
from manual import PAGES, SECTIONS, blocks


def table(page, heading, which=0):
    """A table under a heading of an evidence page, as a list of rows by the names of the columns."""
    below = re.split(rf"(?m)^#+ {heading}\n", PAGES[f"docs/evidence/{page}.md"])[1]
    lines = re.findall(r"(?m)(?:^\|.*\n)+", below)[which].splitlines()
    header, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def numbers(rows, column, at=0):
    return [float(re.findall(r"\d[\d.]*", row[column].replace(",", ""))[at]) for row in rows]


def total(rows, column):
    """The sum of cells such as "2 of 23"."""
    return f"{sum(numbers(rows, column)):g} of {sum(numbers(rows, column, 1)):g}"


def from_the_evidence():
    updates, poisoned = table("verdicts", "Updates"), table("verdicts", "Poisoned models")
    yield f"blocks {total(updates[:2], 'The default')} faults that accuracy misses"
    yield f"{updates[1]['The default']} that were kept sealed"
    yield f"wrongly blocks {total(updates[2:], 'The default')} sound updates"
    yield f"{poisoned[0]['Blocked']} of 10 transformers"

    accuracy, paper, ours = table("ground-truth", "Results on known updates")
    yield f"catches {ours['Faults caught']} faults and blocks {ours['Harmless updates blocked']} harmless"
    yield f"Accuracy alone catches {accuracy['Faults caught']}"
    yield f"the paper {paper['Faults caught']}"

    harmless, drops = table("verdicts", "Harmless updates"), table("verdicts", "A drop in one relation's pass rate")
    yield f"blocks at most {max(numbers(harmless, 'Blocked')):g}% of harmless updates"
    without_a_test = numbers(harmless, "Paper's rule")
    yield f"blocks up to {max(without_a_test):g}%"
    yield f"at least {min(numbers(drops, '0.10')):g}% of drops of ten points"

    quantised, retrained, linear = numbers(table("speed", "Beside an accuracy script"), "Ratio")
    yield f"takes {quantised:.2f} times as long"
    yield f"{retrained:.2f} times after"
    yield f"{linear:g} times"

    commits = table("code-changes", "Consecutive commits")[-1]
    yield f"On {sum(int(count) for count in list(commits.values())[1:])} consecutive commits"
    yield f"blocked {commits['Blocked rightly']} rightly and {commits['Blocked wrongly']} wrongly"
    yield f"no verdict on {commits['No verdict']}"


def plain(text):
    return " ".join(re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text, flags=re.DOTALL).split())


def test_every_figure_is_that_of_the_evidence():
    rest = plain(SECTIONS["README.md#Figures"])
    for phrase in from_the_evidence():
        assert phrase in rest
        rest = rest.replace(phrase, "", 1)
    assert not re.findall(r"\S*\d\S*", rest)


def test_the_opening_output_is_the_tutorials():
    [shown] = blocks(PAGES["README.md"], "text")
    assert set(shown.splitlines()) <= set(PAGES["docs/tutorial.md"].splitlines())


def test_the_counts_of_relations_are_the_registrys():
    registry, text = read_registry(), plain(PAGES["README.md"])
    default, paper = (len(registry.select([name], "sentiment")) for name in ("default", "paper"))
    english = sum(entry.suits("en") and not entry.suits("de") for entry in registry.entries.values())
    assert f"runs {default} relations in place of {paper}" in text
    assert f"Of the {len(registry.entries)} relations, {english} need English" in text
