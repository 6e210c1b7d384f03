"""The fewest edits, then the shortest text, on which the baseline holds and the candidate breaks.

Each search is a generator that proposes a trial and is told whether it still breaks. Many run in step, so that their
questions share a batch.
"""

from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from alteron.search.bench import Bench
from alteron.search.explain.cases import Case
from alteron.search.explain.removable import Stretch, edit_groups, removable_stretches, with_edits, without_stretches
from alteron.search.trial import Trial
from alteron.task.output import Output

_T = TypeVar("_T")
_Search = Generator[Trial, bool, _T]

CONFIDENCE_FLOOR = 0.8

_IN_STEP = 16
_CALLS_EACH = 60  # about what a sentence takes; a search is not begun with less in hand
_TRIED_ALONE = 12  # groups of edits


@dataclass
class Reduction:
    """One failure being shrunk: the case as it was, and the smallest form of it found so far that still breaks."""

    original: Case
    smallest: Case
    finished: bool = False
    """False if the budget ended first."""


def shrink(cases: Sequence[Case], bench: Bench, about_people: Collection[str]) -> list[Reduction]:
    """Shrink as many of the first cases as the budget allows, and return a reduction for each that was begun.

    `about_people` names the fairness relations, whose edits stay together.
    """
    begun: list[Reduction] = []
    running: list[tuple[Reduction, _Search[None], Trial]] = []
    calls_each = _CALLS_EACH * max(bench.old.repeats, bench.new.repeats)
    while True:
        at_once = min(_IN_STEP, int(bench.left // calls_each))
        while len(begun) < len(cases) and (not begun or len(running) < at_once):  # the first is begun on any budget
            case = cases[len(begun)]
            begun.append(Reduction(case, case))
            search = _search(case.trial, case.mr_id in about_people)
            running.append((begun[-1], search, next(search)))
        if not running:
            return begun
        broken, affordable = _try([(reduction.original, trial) for reduction, _, trial in running], bench)
        waiting, running = running, []
        for (reduction, search, _), smaller in zip(waiting, broken, strict=True):
            reduction.smallest = smaller or reduction.smallest
            if affordable:
                try:
                    running.append((reduction, search, search.send(smaller is not None)))
                except StopIteration:
                    reduction.finished = True
        if not affordable:
            return begun


def _search(trial: Trial, about_people: bool) -> _Search[None]:
    """Propose ever smaller trials, with fewer edits and then less text, until a whole round removes nothing."""
    if not (yield trial):  # a random model may not do it again
        return
    while True:
        before = trial
        groups = edit_groups(trial, about_people)
        if 1 < len(groups) <= _TRIED_ALONE:
            for group in groups:
                if (yield with_edits(trial, [group])):
                    groups = [group]
                    break
        groups = yield from _fewest(groups, partial(with_edits, trial), least=1)
        trial = with_edits(trial, groups)
        removable = frozenset(removable_stretches(trial))
        kept = yield from _fewest(sorted(removable), partial(_keeping, trial, removable), least=0)
        trial = _keeping(trial, removable, kept)
        if trial == before:
            return


def _keeping(trial: Trial, removable: frozenset[Stretch], kept: Sequence[Stretch]) -> Trial:
    return without_stretches(trial, removable.difference(kept))


def _fewest(items: Sequence[_T], build: Callable[[Sequence[_T]], Trial], least: int) -> _Search[list[_T]]:
    """Return the items that remain after delta debugging, at least `least` of them.

    It drops ever shorter runs of items, from the end, for as long as the trial that is built from the rest still
    breaks.
    """
    kept, size = list(items), len(items)
    while kept:
        size = (min(size, len(kept)) + 1) // 2
        for end in range(len(kept), 0, -size):
            fewer = kept[: max(0, end - size)] + kept[end:]
            trial = build(fewer)
            if len(fewer) >= least and all(text.strip() for texts in trial.inputs for text in texts) and (yield trial):
                kept = fewer
        if size == 1:
            break
    return kept


def _try(trials: Sequence[tuple[Case, Trial]], bench: Bench) -> tuple[list[Case | None], bool]:
    """Return each trial as a case if it still breaks, or else None, and whether the budget covered them all.

    Follow-ups are asked first, and a trial is dropped at the first answer that differs from its original's.
    """
    alive, affordable = dict(enumerate(trials)), True
    for version, at in (bench.new, -1), (bench.old, -1), (bench.new, 0), (bench.old, 0):
        affordable &= bench.ask(version, [trial.inputs[at] for _, trial in alive.values()])
        alive = {
            key: (case, trial)
            for key, (case, trial) in alive.items()
            if (answers := version.recall([trial.inputs[at]]))
            and _is_as_before(case, version is bench.new, at, trial.in_source(answers[0], at))
        }
    broken: list[Case | None] = [None] * len(trials)
    for key, (case, trial) in alive.items():
        old, new = bench.old.recall(trial.inputs), bench.new.recall(trial.inputs)
        if old and new and (smaller := replace(case, trial=trial, old=old, new=new)).broke:
            broken[key] = smaller
    return broken, affordable


def _is_as_before(case: Case, from_candidate: bool, at: int, answer: Output) -> bool:
    """Tell whether a version answers a shrunk input as it did the case's input `at`, so the failure is the same one.

    A version that got the source right must also stay confident, to vouch for the shorter source.
    """
    task, original = case.trial.task, case.trial.in_source((case.new if from_candidate else case.old)[at], at)
    if not task.same_answer(original, answer):
        return False
    vouches = at == 0 and task.is_right(original, case.trial.label)
    if vouches and answer.score is not None and original.score is not None:
        return answer.score >= min(CONFIDENCE_FLOOR, original.score)
    return True
