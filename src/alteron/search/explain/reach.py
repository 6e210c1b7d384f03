"""How much of a text the candidate reads, told from its answers alone: a function can cut its input unseen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product, zip_longest
from statistics import median_low
from typing import Literal

from alteron.search.bench import Bench
from alteron.search.explain.cases import Case
from alteron.task.inputs import Texts

End = Literal["first", "last"]

_ENDS: tuple[End, ...] = ("first", "last")
_PROBES, _FAILURES = 8, 16


@dataclass(frozen=True)
class Reach:
    part: int
    end: End
    unit: Literal["character", "word"] = "character"
    size: int = 0
    measured: Mapping[Texts, int] = field(default_factory=dict)
    """For some inputs, the fewest characters that give the candidate's answer."""

    def keeping(self, texts: Texts, characters: int) -> Texts:
        text = texts[self.part]
        return self._with(texts, text[:characters] if self.end == "first" else text[-characters:])

    def extended(self, texts: Texts, more: Texts) -> Texts:
        """With other words at the end that is not read."""
        both = texts[self.part], more[self.part]
        return self._with(texts, " ".join(both if self.end == "first" else reversed(both)))

    def _with(self, texts: Texts, text: str) -> Texts:
        return (*texts[: self.part], text, *texts[self.part + 1 :])

    def characters_of(self, texts: Texts) -> int:
        """How many are within reach."""
        text = texts[self.part] if self.end == "first" else texts[self.part][::-1]
        if self.unit == "character":
            return min(self.size, len(text))
        return len(text[: len(text) - len("".join(text.split(None, self.size)[self.size :]))].rstrip())

    def cuts(self, texts: Texts) -> bool:
        return self.characters_of(texts) < len(texts[self.part].rstrip())

    def as_cut(self, texts: Texts) -> Texts:
        """A limit in tokens fits neither unit, so an input's own measure is better.

        One far below the limit shows only that the answer was settled early, as a bare label often is.
        """
        limit, own = self.characters_of(texts), self.measured.get(texts, 0)
        return self.keeping(texts, own if 2 * own >= limit else limit)


def measure_reach(bench: Bench, cases: Sequence[Case], most: int) -> Reach | None:
    """None if the candidate heeds both ends of a long text. Takes at most `most` calls."""
    failures, floor = [case for case in cases if case.broke], bench.left - most
    if not failures or bench.new.repeats > 1:
        return None
    for part, end in product(range(len(failures[0].shown)), _ENDS):
        reach, probes = Reach(part, end), _probes(cases, failures, part)
        if _is_blind(bench, reach, probes, cases, floor):
            inputs = [case.shown for case in (*probes, *failures[:_FAILURES])]
            return _fitted(replace(reach, measured=_shortest(bench, reach, inputs, floor)))
    return None


def _probes(cases: Sequence[Case], failures: Sequence[Case], part: int) -> list[Case]:
    """As long as a typical failure, so over any limit that is to blame. Of every answer, right and wrong, in turn."""
    characters = median_low(len(case.shown[part]) for case in failures)
    words = median_low(len(case.shown[part].split()) for case in failures)
    kinds = defaultdict(list)
    for case in cases:
        if case.held and len(case.shown[part]) >= characters and len(case.shown[part].split()) >= words:
            kinds[case.broke, case.new[-1].label].append(case)
    return [case for row in zip_longest(*(kinds[key] for key in sorted(kinds))) for case in row if case][:_PROBES]


def _is_blind(bench: Bench, reach: Reach, probes: Sequence[Case], cases: Sequence[Case], floor: int) -> bool:
    """Whether no answer moves when a text that gets another answer is added. One answer for all shows nothing."""
    passing = sorted((case for case in cases if case.held and not case.broke), key=lambda c: len(c.shown[reach.part]))
    longer = {}
    for probe in probes:
        if other := next((case for case in passing if case.new[-1].label != probe.new[-1].label), None):
            longer[probe.shown] = reach.extended(probe.shown, other.shown)
    return (
        len({probe.new[-1].label for probe in probes}) > 1
        and bool(longer)
        and bench.ask(bench.new, longer.values(), bench.left - floor)
        and all(_same(bench, *both) for both in longer.items())
    )


def _shortest(bench: Bench, reach: Reach, inputs: Sequence[Texts], floor: int) -> dict[Texts, int]:
    """By bisection, all in step. Where the calls run out, the lengths are too long but still give the answer."""
    bounds = {texts: (0, len(texts[reach.part])) for texts in inputs}
    while middles := {texts: (low + high) // 2 for texts, (low, high) in bounds.items() if high - low > 1}:
        cut = {texts: reach.keeping(texts, middle) for texts, middle in middles.items()}
        askable = {texts: short for texts, short in cut.items() if short[reach.part].strip()}
        if not bench.ask(bench.new, askable.values(), bench.left - floor):
            break
        for texts, middle in middles.items():
            low, high = bounds[texts]
            bounds[texts] = (low, middle) if texts in askable and _same(bench, texts, cut[texts]) else (middle, high)
    return {texts: high for texts, (_, high) in bounds.items()}


def _fitted(reach: Reach) -> Reach:
    """One limit that covers every measure, in the unit that leaves the least to spare."""
    words = max(len(reach.keeping(texts, size)[reach.part].split()) for texts, size in reach.measured.items())
    limits = replace(reach, unit="word", size=words), replace(reach, size=max(reach.measured.values()))
    return min(limits, key=lambda limit: sum(map(limit.characters_of, reach.measured)))


def _same(bench: Bench, first: Texts, second: Texts) -> bool:
    return bench.new.known[first].agrees_with(bench.new.known[second])
