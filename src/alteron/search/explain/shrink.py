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
from alteron.search.explain.cuts import Stretch, edit_groups, stretches, with_edits, without
from alteron.search.trial import Trial
from alteron.task.output import Output

T = TypeVar("T")

CONFIDENCE_FLOOR = 0.8

_IN_STEP = 16
_CALLS_EACH = 60  # about what a sentence takes; a search is not begun with less in hand
_TRIED_ALONE = 12  # groups of edits


@dataclass
class Shrunk:
    original: Case
    smallest: Case
    finished: bool = False
    """False if the budget ended first."""


def shrink(cases: Sequence[Case], bench: Bench, about_people: Collection[str]) -> list[Shrunk]:
    """As many of the first cases as the budget allows. `about_people` names the fairness relations."""
    begun: list[Shrunk] = []
    running: list[tuple[Shrunk, Generator[Trial, bool, None], Trial]] = []
    each = _CALLS_EACH * max(bench.old.repeats, bench.new.repeats)
    while True:
        while len(begun) < len(cases) and len(running) < min(_IN_STEP, max(bench.left // each, not begun)):
            case = cases[len(begun)]
            begun.append(Shrunk(case, case))
            search = _search(case.trial, case.mr_id in about_people)
            running.append((begun[-1], search, next(search)))
        if not running:
            return begun
        found, affordable = _try([(shrunk.original, trial) for shrunk, _, trial in running], bench)
        waiting, running = running, []
        for (shrunk, search, _), smaller in zip(waiting, found, strict=True):
            shrunk.smallest = smaller or shrunk.smallest
            if affordable:
                try:
                    running.append((shrunk, search, search.send(smaller is not None)))
                except StopIteration:
                    shrunk.finished = True
        if not affordable:
            return begun


def _search(trial: Trial, about_people: bool) -> Generator[Trial, bool, None]:
    if not (yield trial):  # a random model may not do it again
        return
    while True:
        before = trial
        groups = edit_groups(trial, about_people)
        for group in groups if 1 < len(groups) <= _TRIED_ALONE else ():
            if (yield with_edits(trial, [group])):
                groups = [group]
                break
        trial = with_edits(trial, (yield from _fewest(groups, partial(with_edits, trial), least=1)))
        loose = frozenset(stretches(trial))
        cut = partial(_keeping, trial, loose)
        trial = cut((yield from _fewest(sorted(loose), cut, least=0)))
        if trial == before:
            return


def _keeping(trial: Trial, loose: frozenset[Stretch], kept: Sequence[Stretch]) -> Trial:
    return without(trial, loose.difference(kept))


def _fewest(items: Sequence[T], build: Callable[[Sequence[T]], Trial], least: int) -> Generator[Trial, bool, list[T]]:
    """Delta debugging: drop ever shorter runs of items, from the end, for as long as the trial still breaks."""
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
    """Each trial as a case if it still breaks, and whether the budget covered all. A trial stops at its first no."""
    alive, affordable = dict(enumerate(trials)), True
    for version, at in (bench.new, -1), (bench.old, -1), (bench.new, 0), (bench.old, 0):
        affordable &= bench.ask(version, [trial.inputs[at] for _, trial in alive.values()])
        alive = {
            key: (case, trial)
            for key, (case, trial) in alive.items()
            if (answers := version.recall([trial.inputs[at]])) and _fits(case, version is bench.new, at, answers[0])
        }
    found: list[Case | None] = [None] * len(trials)
    for key, (case, trial) in alive.items():
        old, new = bench.old.recall(trial.inputs), bench.new.recall(trial.inputs)
        if old and new and (smaller := replace(case, trial=trial, old=old, new=new)).broke:
            found[key] = smaller
    return found, affordable


def _fits(case: Case, from_candidate: bool, at: int, answer: Output) -> bool:
    """Every label stays, so the failure is the same one. A version must be confident to vouch for the source."""
    was = (case.new if from_candidate else case.old)[at]
    vouches = at == 0 and case.trial.task.is_right(was, case.trial.label)
    if vouches and answer.score is not None and was.score is not None:
        return answer.label == was.label and answer.score >= min(CONFIDENCE_FLOOR, was.score)
    return answer.label == was.label
