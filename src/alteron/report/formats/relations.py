"""The relations on offer, and what one does to a text, in the terminal."""

import json
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from alteron.console import Terminal, new_table, plain
from alteron.errors import listing
from alteron.relations.applying import Preview, SkippedVariant
from alteron.relations.interface import Edit
from alteron.relations.registry import Registry


def print_json(registry: Registry) -> None:
    """Print a JSON list of every relation: its registry entry, family and sets, and whether it is built in."""
    rows = []
    for mr_id, entry in registry.entries.items():
        sets = [name for name, members in registry.sets.items() if mr_id in members]
        row = {"mr_id": mr_id, "family": registry.family(mr_id), "built_in": registry.is_built_in(mr_id), "sets": sets}
        rows.append(row | entry.model_dump(mode="json"))
    Terminal().out(json.dumps(rows, indent=2), highlight=False)


def print_registry(registry: Registry) -> None:
    """Print a table of every relation by family, with its tasks, language and change, and then the sets' names."""
    table = new_table()
    table.add_column("Relation", overflow="fold", min_width=24)
    table.add_column("For", no_wrap=True)
    table.add_column("Lang.", no_wrap=True)
    table.add_column("Change", overflow="fold")
    families = list(dict.fromkeys(map(registry.family, registry.entries)))
    ordered = sorted(registry.entries, key=lambda mr_id: families.index(registry.family(mr_id)))
    for family, mr_ids in groupby(ordered, registry.family):
        table.add_row(plain(family, "bold"))
        for mr_id in mr_ids:
            entry = registry.entries[mr_id]
            name = f"{'*' if entry.severity == 'hard-fail' else ' '} {mr_id}"
            name += "" if mr_id in registry.sets["default"] else " +"
            tasks = "".join(task[0].upper() for task in entry.tasks)
            change = entry.change or entry.implementation or listing(entry.swap or entry.template, most=3)
            expects = "" if entry.expectation == "same-label" else f" Expects {entry.expectation}."
            table.add_row(*map(plain, (name, tasks, entry.language, change + expects)))
        table.add_section()
    console = Terminal(highlight=False)
    console.print(table, "")
    console.print(plain("S is sentiment, N nli, T topic. * blocks by default. + is not in `default`."))
    console.print(plain(f"Sets: {listing(registry.sets, most=60)}."))


def print_preview(preview: Preview) -> None:
    """Print each follow-up that a relation makes of one input, with its edits highlighted, or why it was skipped.

    The results are shown for each label that was tried, unless they are the same for all.
    """
    console = Terminal(highlight=False)
    first, *others = preview.results.values()
    by_label = {"": first} if all(other == first for other in others) else preview.results
    for label, results in by_label.items():
        for result in results:
            conditions = listing(filter(None, [f"if {label}" if label else "", result.variant]))
            aside = f" ({conditions})" if conditions else ""
            if isinstance(result, SkippedVariant):
                console.print(plain(f"Skipped{aside}: {result.reason}", "yellow"), soft_wrap=True)
                continue
            console.print(plain(f"Follow-up{aside}, expecting {preview.expectation}:", "bold"))
            for part, text in enumerate(preview.texts):
                console.print(_edited(text, [edit for edit in result.edits if edit.part == part]), soft_wrap=True)
            if unseen := _hard_to_see("".join(edit.replacement for edit in result.edits)):
                console.print(plain(f"It adds {listing(unseen, most=4)}.", "dim"), soft_wrap=True)


def _edited(text: str, edits: Sequence[Edit]) -> Text:
    """Return the text after the edits, with what they put in highlighted."""
    shown, done = Text(), 0
    for edit in edits:
        shown += plain(text[done : edit.start]) + plain(edit.replacement, "bold underline green")
        done = edit.end
    return shown + plain(text[done:])


def _hard_to_see(added: str) -> list[str]:
    """Return the code point and name of each character beyond ASCII, which may be invisible or a look-alike."""
    foreign = (char for char in dict.fromkeys(added) if not char.isascii())
    return [f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip() for char in foreign]
