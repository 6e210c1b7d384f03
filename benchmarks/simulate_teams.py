"""How often does pr-fast block, or give no verdict, on the data that teams have? A seeded simulation.

It covers few rows, many classes, a rare class and no labels. Answers are drawn, and `alteron.compare` judges them.
"""

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from zlib import crc32

import numpy as np
from joblib import Parallel, delayed

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.matching import PairedAnswers, RelationOutcomes, SourceAnswers
from alteron.compare.verdict import choose_sample, judge_against_baseline
from alteron.config.policy import Config, resolve_policy
from alteron.corpus.records import RelationInfo
from alteron.errors import AlteronError
from alteron.sources.source import Source
from alteron.task.output import NO_ANSWER
from alteron.task.tasks import TASKS

ACCURACY = PASS_RATE = 0.85
RELATIONS = 3
CLASSES = {"2 classes": [1 / 2] * 2, "77 classes": [1 / 77] * 77, "A class of 3%": [0.03, 0.485, 0.485]}
ROWS = (40, 100, 300, 3000)
CHANGING = (0.02, 0.10, 0.20)
POLICY = resolve_policy(Config(), "pr-fast")


@dataclass(frozen=True)
class Cell:
    """One kind of data and of update."""

    classes: str
    rows: int
    changing: float
    """The share of outcomes that change, half each way: of right and wrong answers, and of every relation."""
    has_labels: bool = True
    accuracy_drop: float = 0
    class_drop: float = 0
    """A further share of the first class that turns wrong."""


def draw_answers(rng: np.random.Generator, cell: Cell, truth: Indices) -> tuple[Indices, Indices]:
    """Return both versions' answers. A wrong one is drawn by the sizes of the other classes, and both share it."""
    shares, spot = CLASSES[cell.classes], rng.random(cell.rows)
    wrong = truth.copy()
    while (is_right := wrong == truth).any():
        wrong[is_right] = rng.choice(len(shares), int(is_right.sum()), p=shares)
    lost = cell.changing / 2 + cell.accuracy_drop + cell.class_drop * (truth == 0)
    right_old, right_new = spot < ACCURACY, (lost <= spot) & (spot < ACCURACY + cell.changing / 2)
    return np.where(right_old, truth, wrong), np.where(right_new, truth, wrong)


def decide(rng: np.random.Generator, cell: Cell) -> str:
    """Draw one data set and one update, and return the decision."""
    labels = [f"class {at:02}" for at in range(len(CLASSES[cell.classes]))]
    truth = rng.choice(len(labels), cell.rows, p=CLASSES[cell.classes])
    answers = draw_answers(rng, cell, truth)
    sources = [Source(str(at), "", labels[true] if cell.has_labels else None, "") for at, true in enumerate(truth)]
    infos = {f"mr{at}": RelationInfo("same-label", "hard-fail", cell.rows, cell.rows, 0) for at in range(RELATIONS)}
    comparison = Comparison(TASKS["topic"], POLICY, infos, labels if cell.has_labels else [], sources)

    scores, everywhere = np.full(cell.rows, np.nan), np.ones(cell.rows, dtype=bool)
    old, new = (SourceAnswers(given, (given == truth) & cell.has_labels, scores) for given in answers)
    matched = old.right & new.right if cell.has_labels else old.classes == new.classes
    relations = {}
    for mr_id in infos:
        spot = rng.random(cell.rows)
        passes_new = (cell.changing / 2 <= spot) & (spot < PASS_RATE + cell.changing / 2)
        passes = spot < PASS_RATE, passes_new
        relations[mr_id] = RelationOutcomes(np.arange(cell.rows), matched, everywhere, *passes, *passes)
    paired = PairedAnswers(old, new, relations, [*labels, NO_ANSWER])
    try:
        return judge_against_baseline(paired, choose_sample(paired, comparison), comparison).decision
    except AlteronError:
        return "inconclusive"


def simulate(cell: Cell, runs: int, seed: int = 0) -> tuple[float, float]:
    """Return the shares of runs that are blocked, and that have no verdict."""
    rng = np.random.default_rng([seed, crc32(repr(cell).encode())])
    decisions = Counter(decide(rng, cell) for _ in range(runs))
    return decisions["blocked"] / runs, decisions["inconclusive"] / runs


def main() -> None:
    """Print, for each cell, the share that is blocked and, in brackets, the share with no verdict."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="for harmless updates; the others get a fifth")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    harmless = {
        f"{name}{'' if has_labels else ', no labels'} | {changing:.0%} changing": Cell(name, 0, changing, has_labels)
        for has_labels, name, changing in product((True, False), CLASSES, CHANGING)
    }
    harmful = {f"{name} | accuracy falls by 0.125": Cell(name, 0, 0.02, accuracy_drop=0.125) for name in CLASSES}
    harmful |= {f"{name} | one recall falls by 0.3": Cell(name, 0, 0.02, class_drop=0.3) for name in CLASSES}
    for rows, runs in (harmless, args.runs), (harmful, args.runs // 5):
        print(f"\n| Data | Update | {' | '.join(f'{size:,} rows' for size in ROWS)} |\n|{'---|' * (2 + len(ROWS))}")
        for name, cell in rows.items():
            shares = Parallel(n_jobs=-1)(delayed(simulate)(replace(cell, rows=size), runs, args.seed) for size in ROWS)
            print(f"| {name} | {' | '.join(f'{blocked:.1%} ({none:.1%})' for blocked, none in shares)} |", flush=True)


if __name__ == "__main__":
    main()
