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

_End = Literal["first", "last"]

_ENDS: tuple[_End, ...] = ("first", "last")
_PROBES, _FAILURES = 8, 16


@dataclass(frozen=True)
class MeasuredLimit:
    """A length limit told from the candidate's answers: it reads only so many words or characters of one text."""

    part: int
    """Which of an input's texts is cut."""
    end: _End
    """The end of it that is read."""
    unit: Literal["character", "word"] = "character"
    size: int = 0
    measured: Mapping[Texts, int] = field(default_factory=dict)
    """For some inputs, the fewest characters that give the candidate's answer."""

    def keeping(self, texts: Texts, characters: int) -> Texts:
        """Return an input with the limited text cut to this many characters, from the end that is read."""
        text = texts[self.part]
        return self._with(texts, text[:characters] if self.end == "first" else text[-characters:])

    def extended(self, texts: Texts, more: Texts) -> Texts:
        """Return an input with the text of `more` joined to the limited text, at the end that is not read."""
        both = texts[self.part], more[self.part]
        return self._with(texts, " ".join(both if self.end == "first" else reversed(both)))

    def _with(self, texts: Texts, text: str) -> Texts:
        return (*texts[: self.part], text, *texts[self.part + 1 :])

    def characters_of(self, texts: Texts) -> int:
        """Return how many characters of an input's limited text lie within the limit."""
        text = texts[self.part] if self.end == "first" else texts[self.part][::-1]
        if self.unit == "character":
            return min(self.size, len(text))
        unread = "".join(text.split(maxsplit=self.size)[self.size :])
        return len(text.removesuffix(unread).rstrip())

    def truncates(self, texts: Texts) -> bool:
        """Tell whether an input's limited text goes beyond the limit."""
        return self.characters_of(texts) < len(texts[self.part].rstrip())

    def truncated(self, texts: Texts) -> Texts:
        """Return an input cut as the candidate cuts it: at its own measured length, or else at the limit.

        A limit in tokens fits neither unit, so an input's own measure is better. But one under half the limit shows
        only that the answer was settled early, as a bare label often is.
        """
        limit, own = self.characters_of(texts), self.measured.get(texts, 0)
        return self.keeping(texts, own if 2 * own >= limit else limit)


def measure_limit(bench: Bench, cases: Sequence[Case], most: float) -> MeasuredLimit | None:
    """Return the length limit that the candidate's answers show on these cases, using at most `most` calls.

    None if it heeds both ends of a long text, answers at random or broke nothing, or if the calls do not suffice.
    """
    failures, reserve = [case for case in cases if case.broke], bench.left - most
    if not failures or bench.new.repeats > 1:
        return None
    for part, end in product(range(len(failures[0].shown)), _ENDS):
        limit, probes = MeasuredLimit(part, end), _probes(cases, failures, part)
        if _is_blind(bench, limit, probes, cases, reserve):
            inputs = [case.shown for case in (*probes, *failures[:_FAILURES])]
            return _fitted(replace(limit, measured=_shortest(bench, limit, inputs, reserve)))
    return None


def _probes(cases: Sequence[Case], failures: Sequence[Case], part: int) -> list[Case]:
    """Return a few cases as long as a typical failure, and so over any limit that is to blame.

    They are taken in turn from each of the candidate's answers, right and wrong.
    """
    characters = median_low(len(case.shown[part]) for case in failures)
    words = median_low(len(case.shown[part].split()) for case in failures)
    kinds = defaultdict(list)
    for case in cases:
        if case.baseline_passes and len(case.shown[part]) >= characters and len(case.shown[part].split()) >= words:
            kinds[case.broke, case.new[-1].label].append(case)
    return [case for row in zip_longest(*(kinds[key] for key in sorted(kinds))) for case in row if case][:_PROBES]


def _is_blind(
    bench: Bench, limit: MeasuredLimit, probes: Sequence[Case], cases: Sequence[Case], reserve: float
) -> bool:
    """Tell whether no probe's answer moves when a text that gets another answer is added at the unread end."""
    if all(_same_answer(probe, probes[0]) for probe in probes):
        return False  # one answer for all shows nothing
    passing = [case for case in cases if case.baseline_passes and case.candidate_passes]
    passing.sort(key=lambda case: len(case.shown[limit.part]))
    longer = {}
    for probe in probes:
        if other := next((case for case in passing if not _same_answer(case, probe)), None):
            longer[probe.shown] = limit.extended(probe.shown, other.shown)
    if not (longer and bench.ask(bench.new, longer.values(), bench.left - reserve)):
        return False
    return all(_same_output(bench, texts, extended) for texts, extended in longer.items())


def _shortest(bench: Bench, limit: MeasuredLimit, inputs: Sequence[Texts], reserve: float) -> dict[Texts, int]:
    """Return the fewest characters of each input that give the candidate's answer, by bisecting all in step.

    Where the calls run out, the lengths are too long but still give the answer.
    """
    bounds = {texts: (0, len(texts[limit.part])) for texts in inputs}
    while middles := {texts: (low + high) // 2 for texts, (low, high) in bounds.items() if high - low > 1}:
        cut = {texts: limit.keeping(texts, middle) for texts, middle in middles.items()}
        askable = {texts: short for texts, short in cut.items() if short[limit.part].strip()}
        if not bench.ask(bench.new, askable.values(), bench.left - reserve):
            break
        for texts, middle in middles.items():
            low, high = bounds[texts]
            is_enough = texts in askable and _same_output(bench, texts, cut[texts])
            bounds[texts] = (low, middle) if is_enough else (middle, high)
    return {texts: high for texts, (_, high) in bounds.items()}


def _fitted(limit: MeasuredLimit) -> MeasuredLimit:
    """Return one limit that covers every measured input, in the unit that leaves the least to spare."""
    words = max(len(limit.keeping(texts, size)[limit.part].split()) for texts, size in limit.measured.items())
    limits = replace(limit, unit="word", size=words), replace(limit, size=max(limit.measured.values()))
    return min(limits, key=lambda each: sum(map(each.characters_of, limit.measured)))


def _same_answer(first: Case, second: Case) -> bool:
    """Tell whether the candidate gave the same answer in two cases."""
    return first.trial.task.same_answer(first.new[-1], second.new[-1])


def _same_output(bench: Bench, first: Texts, second: Texts) -> bool:
    """Tell whether the candidate gave two inputs the same label and score."""
    return bench.new.known[first].agrees_with(bench.new.known[second])
