"""Ranking probes by how much more they disturb the candidate than the baseline, on the half that is for exploring."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from math import inf
from statistics import fmean
from typing import Literal, NamedTuple

from alteron.compare.probes import margin_lost
from alteron.relations.interface import Edit, apply_edits
from alteron.search.bench import Bench, QueriedModel
from alteron.search.probes import Probe
from alteron.sources.source import Source
from alteron.task.inputs import Texts
from alteron.task.output import SCORE_PLACES

Baseline = Literal["never", "where-moved", "always"]
"""On which follow-ups the baseline is asked too. Where the candidate has not moved, it can have done no harm."""

_PRICE: dict[Baseline, float] = {"never": 1, "where-moved": 1.5, "always": 2}  # calls to expect for each follow-up
_MOVED = 0.1
_NEARLY = 0.85  # of the best variant's harm, which a milder one must do to be preferred
_ALIKE = 0.3  # the most by which two scores' log odds differ, if they are alike
_MOSTLY = 0.8  # the share of sources on which close versions are alike
_LEADING_SHARE, _FEWEST_LEADING = 0.25, 48  # of a round's probes, which are put to a close baseline


class Carried(NamedTuple):
    """A source, and the follow-up that a probe makes of it."""

    source: Source
    followup: Texts
    edits: Sequence[Edit] = ()


class Ranked(NamedTuple):
    """A probe with its harm: the candidate's mean disturbance under it, less the baseline's."""

    probe: Probe
    harm: float


def carry(probe: Probe, sources: Iterable[Source], bench: Bench) -> Iterator[Carried]:
    """Yield the probe's follow-up of each source that it changes, until one comes that a version cannot answer."""
    for source in sources:
        if edits := probe.edit.edits(source.texts):
            followup = apply_edits(source.texts, edits)
            if not (bench.old.can_answer(followup.texts) and bench.new.can_answer(followup.texts)):
                return
            yield Carried(source, followup.texts, followup.edits)


def are_close(bench: Bench, sources: Sequence[Source]) -> bool:
    """Tell whether the versions give most sources nearly the same score, as they do unless one was trained anew."""
    return fmean(_are_alike(bench, source.texts) for source in sources) >= _MOSTLY


def _are_alike(bench: Bench, texts: Texts) -> bool:
    """Tell whether both versions are known to give an input the same label, with nearly the same score.

    Without a score, or with a score of 1, an answer is too coarse to show that they read the input alike.
    """
    old, new = bench.old.known.get(texts), bench.new.known.get(texts)
    if not (old and new and old.label == new.label and old.score and new.score and min(old.score, new.score) < 1):
        return False
    rounding = 1.5 * 0.1**SCORE_PLACES
    return abs(old.score - new.score) <= _ALIKE * old.score * (1 - old.score) + rounding


@dataclass
class Explorer:
    """Both versions, and sources that both get right, on which to try probes."""

    bench: Bench
    carriers: Sequence[Source]
    n_classes: int
    are_close: bool = False
    """Whether the versions score most sources alike, so that a probe which they also score alike can be dropped."""
    tried: set[Probe] = field(default_factory=set)

    def rank(self, probes: Iterable[Probe], size: int, baseline: Baseline, most: float = inf) -> list[Ranked]:
        """Try each probe on `size` carriers, and return those that did any harm, the worst first.

        Probes are taken in order, as far as about `most` calls go.
        """
        bench, cases = self.bench, {}
        affordable = min(most, bench.left) / _PRICE[baseline]
        for probe in probes:
            carried = list(islice(carry(probe, self.carriers, bench), size))
            affordable -= sum(bench.cost(case.followup) for case in carried if case.followup not in bench.new.known)
            if affordable < 0:
                break
            if carried:
                cases[probe] = carried
        self.tried.update(cases)
        every = [case for carried in cases.values() for case in carried]
        bench.ask(bench.new, (case.followup for case in every))
        if baseline != "never":
            wanted = [case for case in every if baseline == "always" or self.disturbance(bench.new, case) > _MOVED]
            bench.ask(bench.old, (case.followup for case in wanted))
        ranked = [Ranked(probe, fmean(map(self._harm, carried))) for probe, carried in cases.items()]
        ranked = sorted((each for each in ranked if each.harm > 0), key=lambda each: -each.harm)
        return self._without_alike(ranked, cases) if self.are_close else ranked

    def _without_alike(self, ranked: Sequence[Ranked], cases: Mapping[Probe, Sequence[Carried]]) -> list[Ranked]:
        """Put the leading probes to the baseline too, and return those under which the versions differ at all.

        That costs a fraction of another round, which would be spent on what disturbs both versions.
        """
        leading = ranked[: max(_FEWEST_LEADING, round(_LEADING_SHARE * len(cases)))]
        self.bench.ask(self.bench.old, (case.followup for each in leading for case in cases[each.probe]))
        return [each for each in leading if not all(_are_alike(self.bench, one.followup) for one in cases[each.probe])]

    def most_carriers(self, probes: Sequence[Probe], size: int, most: float) -> int:
        """Return on how many carriers, from 2 up to `size`, `rank` can try all these probes with `most` calls."""
        costs = [0.0] * size
        for probe in probes:
            for at, case in enumerate(islice(carry(probe, self.carriers, self.bench), size)):
                costs[at] += self.bench.cost(case.followup) * _PRICE["where-moved"]
        return max(2, sum(total <= most for total in accumulate(costs)))

    def mildest(self, probe: Probe, size: int, most: float) -> Probe:
        """Return the first of a probe's variants that does nearly as much harm as the worst, or else the last."""
        variants = probe.variants(self.bench.task)
        if len(variants) == 1:
            return probe
        harms = dict(self.rank(variants, size, "always", most))
        enough = _NEARLY * max(harms.values(), default=inf)
        return next((each for each in variants if harms.get(each, 0) >= enough), variants[-1])

    def _harm(self, case: Carried) -> float:
        return self.disturbance(self.bench.new, case) - self.disturbance(self.bench.old, case)

    def disturbance(self, version: QueriedModel, case: Carried) -> float:
        """Return how far a follow-up moves a version's answer, from 0 to 1, or 0 if it was not asked.

        Another answer counts from 0.8 up. The same answer counts up to 0.5, by the share of its margin that is lost,
        which shows on a few carriers what labels would show on hundreds.
        """
        before, after = version.known[case.source.texts], version.known.get(case.followup)
        if after is None:
            return 0
        task, other = self.bench.task, self.bench.new if version is self.bench.old else self.bench.old
        if not task.keeps(before, task.in_source(after, case.edits), other.known[case.source.texts], case.source.label):
            return 0.8 + 0.2 * (1 if after.score is None else after.score)
        return 0.5 * margin_lost(before.score, after.score, self.n_classes)
