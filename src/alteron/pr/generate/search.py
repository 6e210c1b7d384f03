"""Running tests until time is up, steered towards the changed lines and new paths through them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from random import Random
from time import monotonic
from typing import TypeVar

from alteron.pr.change.impact import Side
from alteron.pr.execute.program import PICKLED, Program, ProgramTrial, arcs_of, is_sound
from alteron.pr.execute.replies import Arc, Callee
from alteron.pr.execute.workers import WorkerPair
from alteron.pr.generate.mutations import Mutator, ProgramEdit
from alteron.pr.reach import LineReach

T = TypeVar("T")

_BATCH = 12
_FIRST_LIMIT, _LEAST_LIMIT = 2.0, 0.4  # seconds
_DEEPEST = 3  # mutations
_PATIENCE = 2500  # tests since the last that took a new path


def in_turn(groups: Iterable[Iterable[T]]) -> Iterator[T]:
    """Yield the first item of each group, then the second of each, and so on, without any that is None.

    Running out of time then costs every group alike.
    """
    return (each for row in zip_longest(*groups) for each in row if each is not None)


@dataclass
class Seed:
    """A test that is worth mutating, with what is known of the functions that it calls."""

    trial: ProgramTrial
    callees: Mapping[str, Callee]
    edits: list[ProgramEdit] | None = None
    """Those not tried yet, once they have been listed."""


@dataclass
class Search:
    """A runner of generated tests on both commits, which passes each trial to `on_trial` and keeps seeds to mutate."""

    workers: WorkerPair
    reach: LineReach
    classes: frozenset[str]
    """The changed ones."""
    on_trial: Callable[[ProgramTrial], None]
    random: Random
    paths: dict[object, list[Seed]] = field(default_factory=dict)
    """Tests worth mutating, by the way that they take through the changed functions."""
    _seen: set[Program] = field(default_factory=set)
    _arcs: set[tuple[Side, Arc]] = field(default_factory=set)
    _since_news: int = 0

    @property
    def seeds(self) -> Iterator[Seed]:
        """The tests kept for mutation: the shortest of each path through the changed code, then the next of each."""
        return in_turn(list(self.paths.values()))

    def run(self, programs: Iterable[Program], deadline: float) -> None:
        """Run the programs in batches until `deadline`, and keep as seeds the sound ones that reach changed code.

        One that has run before is skipped, unless it follows a signal.
        """
        fresh = filter(self._is_new, programs)
        while monotonic() < deadline and (batch := list(islice(fresh, _BATCH))):
            for trial in self._run(batch, [program.job(_FIRST_LIMIT, describe=True) for program in batch]):
                self._keep(trial, trial.base.callees)

    def _is_new(self, program: Program) -> bool:
        """What follows a signal is judged by it, so it runs even if the same code has."""
        is_new = program not in self._seen or program.signal is not None
        self._seen.add(program)
        return is_new

    def _run(self, programs: Sequence[Program], jobs: Sequence[Mapping[str, object]]) -> list[ProgramTrial]:
        trials = [ProgramTrial(program, *both) for program, both in zip(programs, self.workers.run(jobs), strict=True)]
        for trial in trials:
            self.on_trial(trial)
        return trials

    def _keep(self, trial: ProgramTrial, callees: Mapping[str, Callee], if_not_new: bool = True) -> None:
        arcs = {(side, arc) for side, each in arcs_of(trial).items() for arc in each}
        made = frozenset(kind for facet in trial.base.facets.values() for kind in facet.lineage) & self.classes
        is_news = is_sound(trial) and not arcs <= self._arcs
        self._since_news = 0 if is_news else self._since_news + 1
        is_final = trial.program.signal or PICKLED in trial.program.mutations
        if is_sound(trial) and (arcs or made) and (is_news or if_not_new) and not is_final:
            self._arcs |= arcs
            family = self.paths.setdefault((frozenset(arcs), made), [])
            family.append(Seed(trial, callees))
            family.sort(key=lambda seed: len(seed.trial.program.code))

    def mutate(self, mutator: Mutator, deadline: float, more: Callable[[], Iterable[Program]]) -> None:
        """Run mutations of the seeds until `deadline`, until none is left, or until 2,500 in a row take no new path.

        Every tenth batch, `more` gives new calls of the functions that still have lines to reach.
        """
        tried: Counter[object] = Counter()
        self._since_news = 0
        for turn in range(1, 10**9):
            if turn % 10 == 0:
                self.run(more(), deadline)
            chosen = list(islice(self._mutants(mutator, tried), _BATCH))
            if not chosen or monotonic() > deadline or self._since_news > _PATIENCE:
                return
            jobs = [program.job(_LEAST_LIMIT + 10 * seed.trial.base.seconds) for program, seed in chosen]
            for trial, (_, seed) in zip(self._run([program for program, _ in chosen], jobs), chosen, strict=True):
                # Some faults take two changes, of which the first alone shows nothing new.
                is_added = trial.program.mutations[-1] in ("an option added", "a related class")
                if len(trial.program.mutations) < _DEEPEST and not (trial.base.hung or trial.head.hung):
                    self._keep(trial, seed.callees, self.random.random() < (0.3 if is_added else 0.1))

    def _mutants(self, mutator: Mutator, tried: Counter[object]) -> Iterator[tuple[Program, Seed]]:
        weights = {path: self._weight(seeds[0].trial) for path, seeds in self.paths.items() if seeds}
        while weights:
            path = min(weights, key=lambda path: (tried[path] + 1) / weights[path])
            open_seeds = [seed for seed in self.paths[path] if seed.edits != []]
            if not open_seeds:
                del weights[path]
                continue
            tried[path] += 1
            seed = open_seeds[int(len(open_seeds) * self.random.random() ** 2)]  # short ones more often
            if seed.edits is None:
                seed.edits = self._ordered(mutator.edits(seed.trial.program, seed.callees))
            if seed.edits and self._is_new(program := seed.edits.pop().apply(seed.trial.program)):
                yield program, seed

    def _ordered(self, edits: list[ProgramEdit]) -> list[ProgramEdit]:
        """Each kind of mutation takes its turn, however many places it has. The last comes first."""
        self.random.shuffle(edits)
        kinds = dict.fromkeys(edit.what for edit in edits)
        return list(in_turn([edit for edit in edits if edit.what == what] for what in kinds))[::-1]

    def _weight(self, trial: ProgramTrial) -> int:
        entered = self.reach.entered(arcs_of(trial))
        ahead = set(chain.from_iterable(self.reach.of_function[origin] for origin in entered)) - self.reach.reached
        return 1 + 2 * bool(self.reach.lines(arcs_of(trial))) + 2 * bool(ahead)
