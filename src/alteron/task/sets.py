"""What labels and entities share: an answer is a set, which is matched part by part."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from alteron.task.output import NO_ANSWER, Output
from alteron.task.task import Task

NOTHING = "(none)"


def write_set(parts: Iterable[Any]) -> str:
    """Return a set as an answer: a sorted JSON list."""
    return json.dumps(sorted(set(parts)), ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True)
class SetTask(Task):
    """A task whose answer is a set. Few long examples are wholly right, so the parts that are right count alone."""

    def error(self, output: Output, label: str) -> float:
        """Return how many parts are missing or wrong. Giving no answer at all is one more."""
        return len(self.parts(output.label).keys() ^ self.parts(label).keys()) + (output.label == NO_ANSWER)

    def holds_up(self, own: Output, other: Output, label: str | None) -> bool:
        """Tell whether a version makes no more errors on a source than the other."""
        return label is not None and self.error(own, label) <= self.error(other, label)

    def newly_fails(self, old: Output, new: Output, label: str | None) -> bool:
        """Tell whether the new version misses a part that the old one found, or adds a wrong one."""
        before, after, gold = (set(self.parts(each)) for each in (old.label, new.label, label or NO_ANSWER))
        return bool((after ^ gold) - (before ^ gold))

    def is_matched(self, label: str | None, old: Output, new: Output) -> bool:
        """Tell whether both versions find some part of the label or, where that has none, give none."""
        if NO_ANSWER in (old.label, new.label):
            return False
        answers = [set(self.parts(each)) for each in (old.label, new.label, label or old.label)]
        return bool(set.intersection(*answers)) or not any(answers)

    def keeps(self, source: Output, followup: Output, other: Output, label: str | None) -> bool:
        """Tell whether an answer is kept, apart from the parts that either version gets wrong in the source."""
        if followup.label == NO_ANSWER:
            return False
        answers = [set(self.parts(each)) for each in (source.label, other.label, label or source.label)]
        disputed = set.union(*answers) - set.intersection(*answers)
        changed = answers[0] ^ set(self.parts(followup.label))
        return all(any(self.overlap(part, each) for each in disputed) for part in changed)

    def overlap(self, first: Hashable, second: Hashable) -> bool:
        """Tell whether two parts are about the same thing."""
        return first == second
