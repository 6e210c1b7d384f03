"""Probes: named edits that can be made to any source and should not change its answer, and the fixed bank of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import cycle, islice, zip_longest
from typing import TypeVar

import yaml

from alteron.config.policy import PROBE, WORD
from alteron.errors import excerpt
from alteron.relations.interface import apply_edits
from alteron.relations.probe_edit import ORIGINAL, ProbeEdit
from alteron.task.inputs import Texts
from alteron.task.tasks import Task

T = TypeVar("T")

_AROUND = "around the text"
_PLACES = {  # the mildest first
    "after the text": ("text", "{text} SNIPPET"),
    "before the text": ("text", "SNIPPET {text}"),
    "inside the text": ("middle", "SNIPPET {text}"),
    _AROUND: ("text", "SNIPPET {text} SNIPPET"),
}


@dataclass(frozen=True)
class Probe:
    """One edit that the search tries, with the name and the words by which a report would give it."""

    name: str
    """Such as probe:link or word:lighthouse. The probes of one family share it."""
    action: str
    """The start of a sentence, such as "Writing in capitals"."""
    edit: ProbeEdit
    snippet: str = ""
    """What it adds, if that could go in other places too."""
    what: str = ""
    """The snippet as a sentence names it."""

    def followup(self, texts: Texts) -> Texts | None:
        """Return the edited input, or None if the probe leaves it as it is."""
        edits = self.edit.edits(texts)
        return apply_edits(texts, edits).texts if edits else None

    def variants(self, task: Task) -> list["Probe"]:
        """Return the probe in each place and, for pairs, in each of the two texts alone. The mildest come first."""
        # A planted word works alone. Written twice, any words that a retrained model weighs differently would.
        has_words = self.name.startswith(WORD) or self.edit.n_words > 1
        places = [place for place in _PLACES if place != _AROUND or not has_words]
        placed = [adding(self.name, self.snippet, self.what, place) for place in places] if self.snippet else [self]
        if not task.takes_pairs:
            return placed
        in_one = [
            replace(each, action=each.action.replace("the text", f"the {field}"), edit=_in_part(each.edit, part))
            for each in placed
            for part, field in enumerate(task.pair_names)
        ]
        in_both = replace(placed[-1], action=placed[-1].action.replace("the text", "both texts"))
        return [*(_naming_part(each, task) for each in in_one), in_both]


def _in_part(edit: ProbeEdit, part: int) -> ProbeEdit:
    return edit.model_copy(update={"part": part})


def _naming_part(probe: Probe, task: Task) -> Probe:
    field = f"the {task.pair_names[probe.edit.part or 0]}"
    return probe if field in probe.action else replace(probe, action=f"{probe.action} in {field}")


def adding(name: str, snippet: str, what: str, place: str) -> Probe:
    """Return the probe that adds a snippet in one place, such as "before the text". `what` names the snippet."""
    at, form = _PLACES[place]
    form = form.replace(" ", "") if snippet.isspace() else form
    write = form.replace("SNIPPET", snippet.replace(ORIGINAL, "text"))
    return Probe(name, f"Adding {what} {place}", ProbeEdit.model_validate({"at": at, "write": write}), snippet, what)


def word_probe(words: str, place: str = "before the text") -> Probe:
    """Return the probe that adds a word, or several with spaces between them."""
    return adding(WORD + words, words, excerpt(words), place)


def data_file(name: str) -> str:
    """Return the text of a file in search/data."""
    return (files("alteron.search") / "data" / name).read_text("utf-8")


def in_turn(lists: Sequence[Sequence[T]]) -> list[T]:
    """Return the first item of each list, then the second of each, and so on."""
    return [item for row in zip_longest(*lists) for item in row if item is not None]


@cache
def bank() -> list[Probe]:
    """Return the fixed probes, with one of each family first.

    A snippet is here once, around the text. That shows nearly any fault that one of its other places would.
    """
    families = yaml.load(data_file("bank.yaml"), yaml.CSafeLoader)
    return in_turn([list(_family(PROBE + name, family)) for name, family in families.items()])


def _family(name: str, family: dict) -> Iterator[Probe]:  # type: ignore[type-arg]
    """Yield the probes of one entry of bank.yaml, its snippets and its edits in turn."""
    snippets = [adding(name, each, f"{family['is']} ({excerpt(each, 40)})", _AROUND) for each in family.get("add", ())]
    edits = [
        Probe(name, action, ProbeEdit.model_validate(edit | {"write": _written_out(edit.get("write", ""))}))
        for action, edit in family.get("edits", {}).items()
    ]
    yield from in_turn([snippets, edits])


def _written_out(write: str) -> str:
    """Replace the bank's shorthands for long runs: RULE, and SPACES or FILLER with a number of spaces or words."""
    write = re.sub(r"FILLER(\d+)", lambda found: _filler(int(found[1])), write)
    write = re.sub(r"SPACES(\d+)", lambda found: " " * int(found[1]), write)
    return write.replace("RULE", " ".join("." * 140))


def _filler(n_words: int) -> str:
    return " ".join(islice(cycle(data_file("filler.txt").split()), n_words)).rstrip(".,") + "."
