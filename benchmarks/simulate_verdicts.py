"""How often does pr-fast block? A seeded simulation through the product's own decision code.

Outcomes are drawn, not predicted. `alteron.compare` chooses the sample and the verdict, under the built-in profile
and under the paper's rule, on the same draws.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.matching import PairedAnswers, RelationOutcomes, SourceAnswers
from alteron.compare.statistics import Mask
from alteron.compare.verdict import choose_sample, judge
from alteron.config.policy import Config, resolve_policy
from alteron.corpus.records import RelationInfo
from alteron.sources.source import Source
from alteron.task.tasks import TASKS

SOURCES = 10_000
LABELS = ("a", "b")
ACCURACY = 0.85
PASS_RATE = 0.85
RELATIONS = (3, 12)
CHANGING = (0.02, 0.10, 0.20)
RELATION_DROPS = (0.02, 0.04, 0.05, 0.06, 0.08, 0.10, 0.15)
ACCURACY_DROPS = (0.01, 0.02, 0.03, 0.04, 0.05, 0.08)


@dataclass(frozen=True)
class Cell:
    relations: int
    changing: float
    """The share of outcomes that change, half each way: of every relation, and of right and wrong answers."""
    relation_drop: float = 0
    """A further share that newly fails, in one relation."""
    accuracy_drop: float = 0

    @property
    def has_target(self) -> bool:
        return (self.relation_drop, self.accuracy_drop) in ((0, 0), (0.10, 0), (0, 0.05))


@dataclass(frozen=True)
class Tally:
    blocked: float
    blocked_by_paper: float
    matched: float
    sources: float
    guard_sources: float


@cache
def terms_for(relations: int, require_evidence: bool) -> Comparison:
    policy = resolve_policy(Config(require_evidence=require_evidence), "pr-fast")
    infos = {f"mr{at}": RelationInfo("same-label", "hard-fail", SOURCES, SOURCES, 0) for at in range(relations)}
    return Comparison(
        TASKS["topic"], policy, infos, LABELS, [Source(str(at), "", LABELS[at % 2], "") for at in range(SOURCES)]
    )


def draw(rng: np.random.Generator, rate: float, changing: float, drop: float) -> tuple[Mask, Mask]:
    """Old and new outcomes. Losses are the bottom of the unit interval, and gains lie just above `rate`."""
    spot = rng.random(SOURCES)
    return spot < rate, (changing / 2 + drop <= spot) & (spot < rate + changing / 2)


def draw_update(rng: np.random.Generator, cell: Cell, terms: Comparison) -> PairedAnswers:
    right_old, right_new = draw(rng, ACCURACY, cell.changing, cell.accuracy_drop)
    positions, applicable = np.arange(SOURCES), np.ones(SOURCES, dtype=bool)
    relations = {}
    for at, mr_id in enumerate(terms.relations):
        passes = draw(rng, PASS_RATE, cell.changing, 0 if at else cell.relation_drop)
        relations[mr_id] = RelationOutcomes(positions, right_old & right_new, applicable, *passes)
    old, new = (SourceAnswers(np.where(right, terms.gold, 1 - terms.gold), right) for right in (right_old, right_new))
    return PairedAnswers(old, new, relations)


def simulate(cell: Cell, runs: int, seed: int = 0) -> Tally:
    rng = np.random.default_rng([seed, *(round(100 * value) for value in vars(cell).values())])
    ours, papers = terms_for(cell.relations, True), terms_for(cell.relations, False)
    rows = []
    for _ in range(runs):
        paired = draw_update(rng, cell, ours)
        verdict, paper = (judge(paired, choose_sample(paired, terms), terms) for terms in (ours, papers))
        matched, sources = np.mean([(row.n, row.n_total) for row in verdict.relations], axis=0)
        rows.append([verdict.decision == "blocked", paper.decision == "blocked", matched, sources, verdict.guards[0].n])
    return Tally(*np.mean(rows, axis=0))


def print_table(title: str, columns: list[str], rows: dict[tuple[int, float], list[str]]) -> None:
    print(f"\n{title}\n\n| Relations | Changing | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 2)}")
    for (relations, changing), cells in rows.items():
        print(f"| {relations} | {changing:.0%} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="for cells with a target; the others get a fifth")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    settings = list(product(RELATIONS, CHANGING))
    curves = {
        "Blocked, by the true drop in one relation's pass rate": {drop: (drop, 0.0) for drop in RELATION_DROPS},
        "Blocked, by the true drop in accuracy": {drop: (0.0, drop) for drop in ACCURACY_DROPS},
    }
    effects = [(0.0, 0.0), *(effect for curve in curves.values() for effect in curve.values())]
    cells = [Cell(*setting, *effect) for setting in settings for effect in effects]
    runs = [args.runs if cell.has_target else max(1, args.runs // 5) for cell in cells]
    with ProcessPoolExecutor() as pool:
        tallies = dict(zip(cells, pool.map(simulate, cells, runs, [args.seed] * len(cells)), strict=True))

    print_table(
        "Harmless updates, with the mean sample",
        ["Blocked", "Paper's rule", "Matched a relation", "Sources a relation", "Sources for the guards"],
        {
            setting: [
                f"{t.blocked:.1%}",
                f"{t.blocked_by_paper:.1%}",
                *(f"{n:,.0f}" for n in (t.matched, t.sources, t.guard_sources)),
            ]
            for setting in settings
            for t in [tallies[Cell(*setting)]]
        },
    )
    for title, curve in curves.items():
        found = {setting: [tallies[Cell(*setting, *effect)] for effect in curve.values()] for setting in settings}
        rows = {key: [f"{t.blocked:.1%} ({t.blocked_by_paper:.0%})" for t in row] for key, row in found.items()}
        print_table(f"{title} (the paper's rule in brackets)", [f"{drop:.2f}" for drop in curve], rows)


if __name__ == "__main__":
    main()
