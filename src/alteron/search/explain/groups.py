"""Which traits go with breaking, among comparable cases, by more than chance and the number of traits explain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import xlogy

from alteron.compare.statistics import Mask, binomial_tail
from alteron.search.explain.cases import Case
from alteron.search.explain.findings import Rate
from alteron.search.explain.traits import Trait

_ALPHA = 0.01
MIN_FAILURES = 3  # in a group

_SHORTLIST = 150
_NET_LOSS = 0.005  # the p-value by which a broad group must break more often than it is fixed


class Cohort(NamedTuple):
    """A set of cases that can be compared: all, the unedited sources, those of one class, or one relation's pairs.

    The "contrast" cohort adds cases that are not being explained to all the others. In it only relations are compared.
    """

    kind: Literal["all", "sources", "class", "relation", "contrast"]
    name: str = ""


ALL_CASES = Cohort("all")


@dataclass(frozen=True, eq=False)
class TraitGroup:
    """The cases of one cohort that have a trait, with the test of whether they break more often than the rest."""

    trait: Trait
    cohort: Cohort
    pool: Mask
    """The cases that stronger causes had left."""
    members: Mask
    failures: Mask
    """The members that broke."""
    with_it: Rate
    without_it: Rate
    strength: float
    """The likelihood ratio statistic, which ranks groups where their p-values would all round to zero."""
    p_value: float
    is_loss: bool
    """Whether it breaks more often than it is fixed. A harmless update does both, to cases near the boundary."""


class TraitMatrix:
    """A sparse matrix of which cases have which traits, with each case's outcome and the cohorts that it is in.

    Every mask has a value for each of `cases`, which ends with the contrast.
    """

    def __init__(self, cases: Sequence[Case], traits: Iterable[set[Trait]], contrast: Sequence[Case]) -> None:
        self._added: dict[Trait, Mask] = {}
        self._columns: dict[Trait, int] = {}
        rows = [[self._columns.setdefault(trait, len(self._columns)) for trait in sorted(each)] for each in traits]
        rows += [[] for _ in contrast]
        failed = [case for case in cases if case.broke]
        explained = np.arange(len(rows)) < len(cases)
        self.cases = cases = [*cases, *contrast]
        ends = np.cumsum([0, *map(len, rows)])
        cells = np.fromiter((column for row in rows for column in row), np.int32, ends[-1])
        self._has = csr_array((np.ones(len(cells), np.int32), cells, ends), (len(cases), len(self._columns))).tocsc()
        self.at_risk = np.array([case.baseline_passes for case in cases], bool)
        self.broke = np.array([case.broke for case in cases], bool)
        self.fixed = np.array([case.fixed for case in cases], bool)
        self._source = np.unique([case.origin.input_id for case in cases], return_inverse=True)[1]
        mr_ids, labels = np.array([case.mr_id for case in cases]), [case.classes for case in cases]
        self.cohorts: dict[Cohort, Mask] = {Cohort("sources"): explained & (mr_ids == "")}
        for label in sorted({label for case in failed if not case.mr_id for label in case.classes}):
            self.cohorts[Cohort("class", label)] = (mr_ids == "") & np.array([label in each for each in labels])
        for mr_id in sorted({case.mr_id for case in failed} - {""}):
            self.cohorts[Cohort("relation", mr_id)] = mr_ids == mr_id
        self.cohorts[ALL_CASES] = explained
        if contrast:
            self.cohorts[Cohort("contrast")] = np.ones(len(cases), bool)

    def add(self, trait: Trait, members: Mask) -> None:
        """Add a trait that was found along the way, with the cases that have it. `significant` does not screen it."""
        self._added[trait] = members & self.cohorts[ALL_CASES]

    def narrowest(self, rows: Mask) -> Cohort:
        """Return the smallest cohort that holds all of these cases."""
        holding = (cohort for cohort, within in self.cohorts.items() if within[rows].all())
        return min(holding, key=lambda cohort: self.cohorts[cohort].sum())

    def having(self, trait: Trait) -> Mask:
        """Return which cases have a trait. None do if it is unknown."""
        if trait in self._added:
            return self._added[trait]
        members = np.zeros(len(self.cases), bool)
        if (at := self._columns.get(trait)) is not None:
            members[self._has.indices[self._has.indptr[at] : self._has.indptr[at + 1]]] = True
        return members

    def significant(self, pool: Mask) -> list[TraitGroup]:
        """Return the groups within `pool` that break significantly more than the rest of their cohort, strongest first.

        Each must also break more often than it is fixed. Bonferroni's correction counts every trait and cohort that
        could have made a group.
        """
        traits, family = list(self._columns), 0
        screened: list[tuple[float, int, Cohort]] = []
        for cohort, within in self.cohorts.items():
            at_risk, broke = within & pool & self.at_risk, within & pool & self.broke
            if broke.sum() >= MIN_FAILURES:
                size, hits = at_risk @ self._has, broke @ self._has
                if cohort.kind == "contrast":
                    relations = np.array([trait.kind == "relation" for trait in traits])
                    size, hits = size * relations, hits * relations
                family += int(((size >= MIN_FAILURES) & (size < at_risk.sum())).sum())
                able = np.flatnonzero(hits >= MIN_FAILURES)
                strengths = _strength(hits[able], size[able], int(broke.sum()), int(at_risk.sum()))
                screened += [(float(g), int(at), cohort) for g, at in zip(strengths, able, strict=True) if g]
        shortlist = sorted(screened, key=lambda row: -row[0])[:_SHORTLIST]
        groups = (self.group(traits[at], cohort, pool, family) for _, at, cohort in shortlist)
        losses = [group for group in groups if group.p_value <= _ALPHA and group.is_loss]
        return sorted(losses, key=lambda group: -group.strength)

    def group(self, trait: Trait, cohort: Cohort, pool: Mask, family: int = 1) -> TraitGroup:
        """Return the group that has a trait, among a cohort's cases in `pool`, tested against those that lack it.

        The p-value is from Fisher's exact test, one-sided, and multiplied by `family`.
        """
        from scipy.stats import hypergeom

        among = self.cohorts[cohort] & pool
        members = among & self.having(trait)
        failures = members & self.broke
        sides = members & self.at_risk, among & ~members & self.at_risk
        # A source near the boundary breaks under many relations at once, so the test takes one case of each a side.
        inside, outside = (Rate(int(self.broke[rows].sum()), len(rows)) for rows in self._one_a_source(sides))
        broke, total = inside.broke + outside.broke, inside.of + outside.of
        p_value = float(hypergeom.sf(inside.broke - 1, total, broke, inside.of)) if inside.broke else 1.0
        lost, gained = (len(rows) for rows in self._one_a_source((failures, members & self.fixed)))
        # A word's group is small, and noise does not gather in it as it does in a relation or a class.
        narrow = trait.kind.startswith("word") and lost > 2 * gained
        is_loss = lost >= MIN_FAILURES and (narrow or binomial_tail(lost, lost + gained, 0.5) <= _NET_LOSS)
        with_it, without_it = (Rate(int((side & self.broke).sum()), int(side.sum())) for side in sides)
        strength = float(_strength(np.array([inside.broke]), np.array([inside.of]), broke, total)[0])
        corrected = min(1.0, p_value * family)
        return TraitGroup(trait, cohort, pool, members, failures, with_it, without_it, strength, corrected, is_loss)

    def _one_a_source(self, masks: Iterable[Mask]) -> Iterator[NDArray[np.intp]]:
        """Yield, for each mask, the row of the first of its cases from each source."""
        for rows in map(np.flatnonzero, masks):
            yield rows[np.unique(self._source[rows], return_index=True)[1]]


def _strength(hits: NDArray[np.int64], size: NDArray[np.int64], failures: int, total: int) -> NDArray[np.float64]:
    """Return the G statistic of each group of `size` with `hits` failures. Zero if it breaks no more than the rest."""

    def fit(broke: NDArray[np.int64], of: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.asarray(xlogy(broke, broke) + xlogy(of - broke, of - broke) - xlogy(of, of))

    gain = fit(hits, size) + fit(failures - hits, total - size) - fit(np.array(failures), np.array(total))
    return np.where(hits / np.maximum(size, 1) > failures / max(total, 1), np.round(2 * gain, 6), 0.0)
