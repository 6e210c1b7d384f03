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
from alteron.task.output import NO_ANSWER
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
    """One kind of update to simulate: how many relations there are, how noisy it is, and what truly got worse."""

    relations: int
    changing: float
    """The share of outcomes that change, half each way: of every relation, and of right and wrong answers."""
    relation_drop: float = 0
    """A further share that newly fails, in one relation."""
    accuracy_drop: float = 0

    @property
    def has_target(self) -> bool:
        """Whether it has a target rate: a harmless update, or a drop of 0.10 in a relation or 0.05 in accuracy."""
        return (self.relation_drop, self.accuracy_drop) in ((0, 0), (0.10, 0), (0, 0.05))


@dataclass(frozen=True)
class CellMeans:
    """The means over one cell's runs: the shares that were blocked, and the sizes of the samples."""

    blocked: float
    blocked_by_paper: float
    matched: float
    sources: float
    guard_sources: float


@cache
def comparison_for(relations: int, require_evidence: bool) -> Comparison:
    """Return a pr-fast comparison of two balanced classes, with this many hard-fail relations."""
    policy = resolve_policy(Config(require_evidence=require_evidence), "pr-fast")
    infos = {f"mr{at}": RelationInfo("same-label", "hard-fail", SOURCES, SOURCES, 0) for at in range(relations)}
    return Comparison(
        TASKS["topic"], policy, infos, LABELS, [Source(str(at), "", LABELS[at % 2], "") for at in range(SOURCES)]
    )


def draw(rng: np.random.Generator, rate: float, changing: float, drop: float) -> tuple[Mask, Mask]:
    """Return which sources pass under the old version, a share `rate`, and which pass under the new.

    Losses are the bottom of the unit interval, and gains lie just above `rate`.
    """
    spot = rng.random(SOURCES)
    return spot < rate, (changing / 2 + drop <= spot) & (spot < rate + changing / 2)


def draw_update(rng: np.random.Generator, cell: Cell, comparison: Comparison) -> PairedAnswers:
    """Return both versions' drawn answers for one update. The cell's drop falls on the first relation alone."""
    right_old, right_new = draw(rng, ACCURACY, cell.changing, cell.accuracy_drop)
    positions, applicable = np.arange(SOURCES), np.ones(SOURCES, dtype=bool)
    relations = {}
    for at, mr_id in enumerate(comparison.relations):
        passes = draw(rng, PASS_RATE, cell.changing, 0 if at else cell.relation_drop)
        relations[mr_id] = RelationOutcomes(positions, right_old & right_new, applicable, *passes, *passes)
    gold = comparison.gold
    scores = np.full(SOURCES, np.nan)
    old, new = (SourceAnswers(np.where(right, gold, 1 - gold), right, scores) for right in (right_old, right_new))
    return PairedAnswers(old, new, relations, [*LABELS, NO_ANSWER])


def simulate(cell: Cell, runs: int, seed: int = 0) -> CellMeans:
    """Draw `runs` updates of one kind, judge each with evidence and by the paper's rule, and return the means."""
    rng = np.random.default_rng([seed, *(round(100 * value) for value in vars(cell).values())])
    ours, papers = comparison_for(cell.relations, True), comparison_for(cell.relations, False)
    rows = []
    for _ in range(runs):
        paired = draw_update(rng, cell, ours)
        verdict, paper = (judge(paired, choose_sample(paired, each), each) for each in (ours, papers))
        matched, sources = np.mean([(row.n, row.n_total) for row in verdict.relations], axis=0)
        rows.append([verdict.decision == "blocked", paper.decision == "blocked", matched, sources, verdict.guards[0].n])
    return CellMeans(*np.mean(rows, axis=0))


def print_table(title: str, columns: list[str], rows: dict[tuple[int, float], list[str]]) -> None:
    """Print a Markdown table with a row for each number of relations and share of changing outcomes."""
    print(f"\n{title}\n\n| Relations | Changing | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 2)}")
    for (relations, changing), cells in rows.items():
        print(f"| {relations} | {changing:.0%} | {' | '.join(cells)} |")


def main() -> None:
    """Simulate every cell, and print the tables of how often harmless and harmful updates are blocked."""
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
        means = dict(zip(cells, pool.map(simulate, cells, runs, [args.seed] * len(cells)), strict=True))

    rows = {}
    for setting in settings:
        mean = means[Cell(*setting)]
        sizes = [f"{size:,.0f}" for size in (mean.matched, mean.sources, mean.guard_sources)]
        rows[setting] = [f"{mean.blocked:.1%}", f"{mean.blocked_by_paper:.1%}", *sizes]
    columns = ["Blocked", "Paper's rule", "Matched a relation", "Sources a relation", "Sources for the guards"]
    print_table("Harmless updates, with the mean sample", columns, rows)
    for title, curve in curves.items():
        for setting in settings:
            points = [means[Cell(*setting, *effect)] for effect in curve.values()]
            rows[setting] = [f"{mean.blocked:.1%} ({mean.blocked_by_paper:.0%})" for mean in points]
        print_table(f"{title} (the paper's rule in brackets)", [f"{drop:.2f}" for drop in curve], rows)


if __name__ == "__main__":
    main()
