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

ALPHA = 0.01
FEWEST = 3  # failures in a group

_SHORTLIST = 150
_NET_LOSS = 0.005  # the p-value by which a broad group must break more often than it is fixed


class Scope(NamedTuple):
    """Cases that can be compared: all, the unedited sources, those of one class, or one relation's pairs.

    With the contrast added to all of them, only relations are compared.
    """

    kind: Literal["all", "sources", "class", "relation", "contrast"]
    name: str = ""


EVERYTHING = Scope("all")


@dataclass(frozen=True, eq=False)
class Group:
    trait: Trait
    scope: Scope
    pool: Mask
    """The cases that stronger causes had left."""
    members: Mask
    with_it: Rate
    without_it: Rate
    strength: float
    """The likelihood ratio statistic, which ranks groups where their p-values would all round to zero."""
    p_value: float
    is_loss: bool
    """Whether it breaks more often than it is fixed. A harmless update does both, to cases near the boundary."""


class Table:
    """Cases by traits."""

    def __init__(self, cases: Sequence[Case], traits: Iterable[set[Trait]], contrast: Sequence[Case]) -> None:
        self._added: dict[Trait, Mask] = {}
        self.columns: dict[Trait, int] = {}
        rows = [[self.columns.setdefault(trait, len(self.columns)) for trait in sorted(each)] for each in traits]
        failed, asked = [case for case in cases if case.broke], np.arange(len(cases) + len(contrast)) < len(cases)
        cases, rows = [*cases, *contrast], rows + [[] for _ in contrast]
        ends = np.cumsum([0, *map(len, rows)])
        cells = np.fromiter((column for row in rows for column in row), np.int32, ends[-1])
        self._has = csr_array((np.ones(len(cells), np.int32), cells, ends), (len(cases), len(self.columns))).tocsc()
        self.cases = cases
        self.held, self.broke, self.fixed = (
            np.array([getattr(case, name) for case in cases], bool) for name in ("held", "broke", "fixed")
        )
        self._source = np.unique([case.origin.input_id for case in cases], return_inverse=True)[1]
        mr_ids, labels = np.array([case.mr_id for case in cases]), np.array([case.trial.label for case in cases])
        self.scopes: dict[Scope, Mask] = {Scope("sources"): asked & (mr_ids == "")}
        for label in sorted({case.trial.label for case in failed if not case.mr_id}):
            self.scopes[Scope("class", label)] = (mr_ids == "") & (labels == label)
        for mr_id in sorted({case.mr_id for case in failed} - {""}):
            self.scopes[Scope("relation", mr_id)] = mr_ids == mr_id
        self.scopes[EVERYTHING] = asked
        if contrast:
            self.scopes[Scope("contrast")] = np.ones(len(cases), bool)

    def add(self, trait: Trait, members: Mask) -> None:
        """One that comes from a finding, and is not screened."""
        self._added[trait] = members & self.scopes[EVERYTHING]

    def narrowest(self, rows: Mask) -> Scope:
        """The smallest scope that holds them all."""
        holding = (scope for scope, within in self.scopes.items() if within[rows].all())
        return min(holding, key=lambda scope: self.scopes[scope].sum())

    def having(self, trait: Trait) -> Mask:
        if trait in self._added:
            return self._added[trait]
        found = np.zeros(len(self.cases), bool)
        if (at := self.columns.get(trait)) is not None:
            found[self._has.indices[self._has.indptr[at] : self._has.indptr[at + 1]]] = True
        return found

    def significant(self, pool: Mask) -> list[Group]:
        """The strongest first. Bonferroni's correction counts every trait and scope that could have made a group."""
        traits, family = list(self.columns), 0
        screened: list[tuple[float, int, Scope]] = []
        for scope, within in self.scopes.items():
            held, broke = within & pool & self.held, within & pool & self.broke
            if broke.sum() >= FEWEST:
                size, hits = held @ self._has, broke @ self._has
                if scope.kind == "contrast":
                    relations = np.array([trait.kind == "relation" for trait in traits])
                    size, hits = size * relations, hits * relations
                family += int(((size >= FEWEST) & (size < held.sum())).sum())
                able = np.flatnonzero(hits >= FEWEST)
                strengths = _strength(hits[able], size[able], int(broke.sum()), int(held.sum()))
                screened += [(float(value), int(at), scope) for value, at in zip(strengths, able, strict=True) if value]
        shortlist = sorted(screened, key=lambda row: -row[0])[:_SHORTLIST]
        groups = (self.group(traits[at], scope, pool, family) for _, at, scope in shortlist)
        return sorted((g for g in groups if g.p_value <= ALPHA and g.is_loss), key=lambda group: -group.strength)

    def group(self, trait: Trait, scope: Scope, pool: Mask, family: int = 1) -> Group:
        from scipy.stats import hypergeom

        among = self.scopes[scope] & pool
        members = among & self.having(trait)
        sides = members & self.held, among & ~members & self.held
        # A source near the boundary breaks under many relations at once, so the test takes one case of each a side.
        inside, outside = (Rate(int(self.broke[rows].sum()), len(rows)) for rows in self._one_a_source(sides))
        failures, total = inside.broke + outside.broke, inside.of + outside.of
        p_value = float(hypergeom.sf(inside.broke - 1, total, failures, inside.of)) if inside.broke else 1.0
        lost, gained = (len(rows) for rows in self._one_a_source((members & self.broke, members & self.fixed)))
        # A word's group is small, and noise does not gather in it as it does in a relation or a class.
        narrow = trait.kind.startswith("word") and lost > 2 * gained
        is_loss = lost >= FEWEST and (narrow or binomial_tail(lost, lost + gained, 0.5) <= _NET_LOSS)
        with_it, without_it = (Rate(int((side & self.broke).sum()), int(side.sum())) for side in sides)
        strength = float(_strength(np.array([inside.broke]), np.array([inside.of]), failures, total)[0])
        return Group(trait, scope, pool, members, with_it, without_it, strength, min(1.0, p_value * family), is_loss)

    def _one_a_source(self, masks: Iterable[Mask]) -> Iterator[NDArray[np.intp]]:
        for rows in map(np.flatnonzero, masks):
            yield rows[np.unique(self._source[rows], return_index=True)[1]]


def _strength(hits: NDArray[np.int64], size: NDArray[np.int64], failures: int, total: int) -> NDArray[np.float64]:
    """G for a group of `size` with `hits` of all the failures; zero where it breaks no more often than the rest."""

    def fit(broke: NDArray[np.int64], of: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.asarray(xlogy(broke, broke) + xlogy(of - broke, of - broke) - xlogy(of, of))

    gain = fit(hits, size) + fit(failures - hits, total - size) - fit(np.array(failures), np.array(total))
    return np.where(hits / np.maximum(size, 1) > failures / max(total, 1), np.round(2 * gain, 6), 0.0)
