"""Running tests until the budget is spent, steered towards the changed lines and new paths through them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from math import fsum
from random import Random

from alteron.pr.agent.tracing import work_of
from alteron.pr.budget import Budget
from alteron.pr.change.impact import Side
from alteron.pr.execute.program import PICKLED, Job, Program, ProgramTrial, arcs_of, is_sound
from alteron.pr.execute.reach import Line, LineReach
from alteron.pr.execute.replies import Arc, Argument, Callee
from alteron.pr.execute.runner import Runner
from alteron.pr.generate.edits import ProgramEdit
from alteron.pr.generate.mutations import Mutator
from alteron.pr.turns import in_turn

_BATCH, _A_HOST = 12, 8  # tests; mutations in a row of one that has a host, which takes long to set up
_FIRST_LIMIT, _LEAST_LIMIT = 1.5, 0.25  # seconds of work
_DEEPEST, _DRAWS = 3, 3  # mutations; times that a seed's are drawn
_PATIENCE = 2500  # tests since the last that took a new path
_LEAD_ON = "an option added", "a related class", "a value from another test"


@dataclass
class Seed:
    """A test that is worth mutating, with what is known of what it calls and what it passes."""

    trial: ProgramTrial
    callees: Mapping[str, Callee]
    arguments: Mapping[str, Argument]
    edits: list[ProgramEdit] = field(default_factory=list)
    """Those drawn and not tried yet."""
    draws: int = 0

    @property
    def work(self) -> float:
        """The seconds of work that it took on the base."""
        return work_of(self.trial.base.calls, 0)


@dataclass
class Search:
    """A runner of generated tests on both commits, which passes each trial to `on_trial` and keeps seeds to mutate."""

    runner: Runner
    reach: LineReach
    classes: frozenset[str]
    """The changed ones."""
    on_trial: Callable[[ProgramTrial], None]
    random: Random
    paths: dict[object, list[Seed]] = field(default_factory=dict)
    """Tests worth mutating, by the way that they take through the changed functions."""
    _seen: set[tuple[Program, bool]] = field(default_factory=set)
    """Each with whether it was a guess."""
    _arcs: set[tuple[Side, Arc]] = field(default_factory=set)
    _since_news: int = 0
    _tried: Counter[str] = field(default_factory=Counter)
    _telling: Counter[str] = field(default_factory=Counter)
    """How many mutations of each kind were run, and were worth it."""
    _lines: dict[object, tuple[frozenset[Line], frozenset[str]]] = field(default_factory=dict)

    @property
    def seeds(self) -> Iterator[Seed]:
        """The tests kept for mutation: the shortest of each path through the changed code, then the next of each."""
        return in_turn(list(self.paths.values()))

    def run(self, programs: Iterable[Program], budget: Budget) -> None:
        """Run the programs in batches while the budget lasts, and keep as seeds the sound ones that reach changed code.

        One that has run before is skipped, unless it follows a signal. One that fails alone is tried in its host.
        """
        fresh, again = filter(self._is_new, programs), list[Program]()
        while budget.allows_more() and (batch := again or list(islice(fresh, _BATCH))):
            trials = self._run([program.job(_FIRST_LIMIT, describe=True) for program in batch], budget)
            for trial in trials:
                self._keep(Seed(trial, trial.base.callees, trial.base.arguments))
                self.runner.warm_up(trial)
            failed = (each.program.fallback for each in trials if not (is_sound(each) or each.head.succeeded))
            again = [program for program in failed if program and self._is_new(program)]

    def _is_new(self, program: Program) -> bool:
        """Tell whether a program is yet to run. What follows a signal is judged by it, so it always is."""
        is_new = self._seen.isdisjoint([(program, False), (program, program.is_guess)]) or program.signal is not None
        self._seen.add((program, program.is_guess))
        return is_new

    def _run(self, jobs: Sequence[tuple[Program, Job]], budget: Budget) -> list[ProgramTrial]:
        trials = self.runner.run(jobs, budget)
        for trial in trials:
            self.on_trial(trial)
        return trials

    def _keep(self, seed: Seed, if_not_new: bool = True) -> None:
        trial = seed.trial
        arcs = {(side, arc) for side, each in arcs_of(trial).items() for arc in each}
        made = frozenset(kind for facet in trial.base.facets.values() for kind in facet.lineage) & self.classes
        # What only the head takes leads nowhere, unless a mutation makes of it what the base takes too.
        is_usable = (is_sound(trial) or (trial.head.succeeded and not trial.program.mutations)) and not trial.head.hung
        is_news = is_usable and not arcs <= self._arcs
        self._since_news = 0 if is_news else self._since_news + 1
        is_idle_guess = trial.program.is_guess and bool(trial.program.mutations)
        is_final = trial.program.signal or trial.program.is_a_whole_test or PICKLED in trial.program.mutations
        if is_usable and (arcs or made) and (is_news or (if_not_new and not is_idle_guess)) and not is_final:
            self._arcs |= arcs
            family = self.paths.setdefault((frozenset(arcs), made), [])
            family.append(seed)
            family.sort(key=lambda each: (each.trial.program.is_guess, len(each.trial.program.code)))

    def mutate(self, mutator: Mutator, budget: Budget, more: Callable[[], Iterable[Program]]) -> None:
        """Run mutations of the seeds until the budget is spent, none is left, or 2,500 in a row take no new path.

        Every tenth batch, `more` gives new calls of the functions that still have lines to reach.
        """
        spent: Counter[object] = Counter()
        self._since_news = 0
        for turn in count(1):
            if turn % 10 == 0:
                self.run(more(), budget)
            chosen = list(islice(self._mutants(mutator, spent), _BATCH))
            if not (chosen and budget.allows_more()) or self._since_news > _PATIENCE:
                return
            jobs = [program.job(_LEAST_LIMIT + 4 * seed.work) for program, seed in chosen]
            for trial, (_, seed) in zip(self._run(jobs, budget), chosen, strict=True):
                what, has_told = trial.program.mutations[-1], self._tells_more(trial, seed.trial)
                self._tried[what] += 1
                self._telling[what] += has_told
                if len(trial.program.mutations) < _DEEPEST:
                    # Some faults take two changes, of which the first alone shows nothing new.
                    chance = 0.3 if what in _LEAD_ON else 0.1 * has_told
                    self._keep(Seed(trial, seed.callees, seed.arguments), self.random.random() < chance)

    def _tells_more(self, trial: ProgramTrial, seed: ProgramTrial) -> bool:
        """Tell whether a mutation was worth its run: the base took it, it reached the change, and it mattered."""
        has_mattered = trial.head.arcs != seed.head.arcs or trial.head.facets != seed.head.facets
        return (
            is_sound(trial) and has_mattered and bool(self.reach.lines(arcs_of(trial))) and not trial.program.is_guess
        )

    def _mutants(self, mutator: Mutator, spent: Counter[object]) -> Iterator[tuple[Program, Seed]]:
        """Yield new mutations with their seeds, from the path that has had least work for its weight."""
        weights = self._weights()
        while weights:
            path = min(weights, key=lambda path: (spent[path] + 10) / weights[path])
            open_seeds = [seed for seed in self.paths[path] if seed.edits or seed.draws < _DRAWS]
            if not open_seeds:
                del weights[path]
                continue
            seed = open_seeds[int(len(open_seeds) * self.random.random() ** 2)]  # short ones more often
            if not seed.edits:
                seed.draws += 1
                seed.edits = mutator.edits(seed.trial.program, seed.callees, seed.arguments)
                self.random.shuffle(seed.edits)
            for _ in range(min(len(seed.edits), _A_HOST if seed.trial.program.host else 1)):
                if self._is_new(program := self._take(seed.edits).apply(seed.trial.program)):
                    spent[path] += round(1000 * seed.work)
                    yield program, seed

    def _take(self, edits: list[ProgramEdit]) -> ProgramEdit:
        """Take an edit out of a list: of a kind that has often told something, however many places it has."""
        kinds = {(edit.what, edit.is_guess): at for at, edit in enumerate(edits)}
        odds = [
            (self._telling[what] + 1) / (self._tried[what] + 2) / (4 if is_guess else 1) for what, is_guess in kinds
        ]
        return edits.pop(self.random.choices(list(kinds.values()), odds)[0])

    def _weights(self) -> dict[object, float]:
        """Return each path's share of the work. Each changed line has one share, split among the paths that run it.

        So a line that few tests reach gets as much as one that all do. The way to lines not yet reached has a share
        too, and a guess counts for less.
        """
        goals: dict[object, set[object]] = {}
        for path, (seed, *_) in self.paths.items():
            if path not in self._lines:
                self._lines[path] = self.reach.lines(arcs_of(seed.trial)), self.reach.entered(arcs_of(seed.trial))
            lines, entered = self._lines[path]
            ahead = (origin for origin in entered if not self.reach.reached.issuperset(self.reach.of_function[origin]))
            goals[path] = {*lines, *ahead} or {"none"}
        n_paths = Counter(chain.from_iterable(goals.values()))
        shares = {path: fsum(1 / n_paths[goal] for goal in goals[path]) for path in goals}
        return {
            path: share / (3 if self.paths[path][0].trial.program.is_guess else 1) for path, share in shares.items()
        }
