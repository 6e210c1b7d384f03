"""The built-in generator: existing tests, drawn calls, signals, and then mutations of what reached the change."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from alteron.pr.budget import Budget
from alteron.pr.change.definitions import identifiers
from alteron.pr.change.impact import SIDES, Impact, Side
from alteron.pr.change.signals import Signal
from alteron.pr.differences import differences
from alteron.pr.execute.program import Host, Program
from alteron.pr.execute.replies import ApiName, TestResult, file_of, function_of
from alteron.pr.execute.suite import Suites
from alteron.pr.generate.directed import directed
from alteron.pr.generate.doctests import doctests, new_in_tests, shown_examples
from alteron.pr.generate.drawn import across_a_rename, from_hints, from_pickles, on_objects
from alteron.pr.generate.existing import TestReader
from alteron.pr.generate.live import written_out
from alteron.pr.generate.mutations import Mutator
from alteron.pr.generate.pool import Pool
from alteron.pr.generate.scenarios import touches_private
from alteron.pr.generate.search import Search, Seed
from alteron.pr.generate.values import Values, literals_in, matching
from alteron.pr.oracles import Oracles
from alteron.pr.surface import Surface
from alteron.pr.turns import in_turn

_DRAWN, _MOST_SEEDS, _MOST_TESTS, _MOST_CASES = 16, 500, 150, 8
_CARRIERS, _A_SIGNAL, _FROM_TESTS = 60, 24, 20
_A_SAMPLE = 0.05  # seconds of work


class BuiltInGenerator:
    """The generator of tests that needs no LLM, set up for the changed functions most at risk."""

    def __init__(
        self,
        impact: Impact,
        surface: Surface,
        oracles: Oracles,
        suites: Suites,
        readers: Mapping[Side, TestReader],
        search: Search,
    ) -> None:
        self._impact, self._surface, self._suites, self._readers, self._search = (
            impact,
            surface,
            suites,
            readers,
            search,
        )
        self._changed = oracles.chosen
        public, later = surface.by_origin("base"), surface.by_origin("head")
        renamed = impact.successors.items()
        self._renamed = [
            (public[old], later[new.origin]) for old, new in renamed if old in public and new.origin in later
        ]
        kept = {name.path for name in surface.names["head"]}  # a call of what is gone would only say that it is
        public = {origin: name for origin, name in public.items() if name.path in kept}
        self._classes = [name for name in surface.public["base"] if name.kind == "class"]
        self._ways = {
            each.origin: [public[it.origin] for it in impact.above(each) if it.origin in public]
            for each in self._changed
        }
        self._changed_classes = [public[origin] for origin in impact.classes if origin in public][
            : len(self._changed) + 10
        ]
        members = (name for names in self._ways.values() for name in names if name.kind in ("method", "property"))
        self._members = list({name.origin: name for name in members}.values())
        steps = [step for each in self._changed for steps in (*each.steps.values(), each.context) for step in steps]
        around = [
            step for each in self._changed for step in each.latest.steps if isinstance(step.node, ast.If | ast.While)
        ]
        parts = [part for step in (*steps, *around) for part in step.parts()]
        added = new_in_tests(impact.trees["base"], impact.trees["head"], impact.paths)
        literals = [*literals_in([*parts, *islice(added, _FROM_TESTS)]), *matching(parts)]
        self._pool = Pool(impact.trees["base"], suites.order, search.random)
        self._values = Values(self._classes, literals, self._pool, search.random)
        self._asked = {*identifiers(parts), *map(str, literals)}
        nearby = (each for path in impact.modules for each in impact.trees["head"].definitions(path).values())
        owners = (each.origin.rpartition(".")[0] for each in nearby if each.owner and each.name in self._asked)
        called = [public[origin] for origin in dict.fromkeys(owners) if origin in public]
        self._mutator = Mutator(self._values, [*self._changed_classes, *called], sorted(self._asked))

    def generate(self, signals: Sequence[Signal], budget: Budget) -> None:
        """Make and run the first tests: from existing tests and doctests, type hints, risk signals and pickles.

        Each step may take a share of the budget that is left.
        """

        def run(programs: Iterable[Program], share: float) -> None:
            self._search.run(programs, budget.part(share))

        suites, search = self._suites, self._search
        results = {"head": suites.of_head["head"].values(), "base": suites.of_base["base"].values()}
        search.runner.expect([Host(side, each.id, "") for side in SIDES for each in results[side] if each.related])
        shown = self._of_tests("head", [new for _, new in suites.witnesses])
        # A file that the base cannot import says nothing of its single tests, unless they can stand alone.
        reader, unknown = self._readers["head"], (new for old, new in suites.witnesses if old.status == "uncollected")
        whole = filter(None, (reader.detached(program) for each in unknown for program in reader.whole(each)))
        run(map(_showing_intent, islice(whole, _MOST_TESTS)), 0.1)
        run(map(_showing_intent, islice(shown, _MOST_SEEDS)), 0.15)
        run(islice(self._of_tests("base", suites.retired), _MOST_SEEDS), 0.05)
        run(self._of_doctests(), 0.08)
        run(islice(in_turn(self._of_tests(side, results[side]) for side in reversed(SIDES)), _MOST_SEEDS), 0.25)
        run(islice(in_turn(map(self._of_tests_not_run, SIDES)), _MOST_SEEDS), 0.08)
        run(in_turn(written_out(seed.trial.program, seed.arguments) for seed in islice(search.seeds, _CARRIERS)), 0.08)
        self._fill_the_pool(budget.part(0.1))
        run(self._drawn(list(self._ways)), 0.1)
        run(in_turn(across_a_rename(*pair, self._values, _DRAWN) for pair in self._renamed), 0.1)
        seeds = list(islice(search.seeds, _CARRIERS))
        run(in_turn(on_objects(seed.trial, self._members, self._values, 2) for seed in seeds), 0.1)
        # A call that differs as it is would differ with the signal's change to it too, and show nothing of that.
        steady = [seed for seed in search.seeds if seed.trial.base.succeeded and not differences(seed.trial)]
        run(in_turn(islice(self._following(signal, steady), _A_SIGNAL) for signal in signals), 0.3)
        run(islice(in_turn(from_pickles(seed.trial) for seed in steady), _CARRIERS), 0.05)

    def augment(self, budget: Budget) -> None:
        """Run mutations of the tests so far, with more drawn calls of the functions that have lines left to reach.

        It ends with the budget, or sooner if nothing new turns up.
        """

        def more() -> Iterator[Program]:
            missed = [each.origin for each in self._changed if any(self._search.reach.missed(each))]
            self._search.random.shuffle(missed)
            return islice(self._drawn(missed or list(self._ways)), 12)

        self._search.mutate(self._mutator, budget, more)

    def _fill_the_pool(self, budget: Budget) -> None:
        """Make the objects that other tests pass, to learn their types."""
        candidates = iter(dict.fromkeys(self._pool.candidates(self._readers["base"], self._asked)))
        while budget.allows_more() and (batch := list(islice(candidates, 12))):
            self._pool.add(self._search.runner.run([each.job(_A_SAMPLE, only="result") for each in batch], budget))

    def _following(self, signal: Signal, seeds: Iterable[Seed]) -> Iterator[Program]:
        for seed in seeds:
            yield from directed(seed.trial.program, seed.callees, signal, self._values)

    def _of_tests(self, side: Side, results: Iterable[TestResult]) -> Iterator[Program]:
        """Yield the calls in some tests, and the public ones that those led to, with a test of each path first."""
        by_path: dict[object, list[TestResult]] = {}
        for result in sorted(results, key=lambda each: round(each.work, 1)):
            if result.related:
                by_path.setdefault(result.arcs, []).append(result)
        paths = sorted(by_path.values(), key=lambda alike: not self._search.reach.lines({side: alike[0].arcs}))
        cases: dict[str, int] = {}

        def programs(result: TestResult) -> Iterator[Program]:
            n_cases = cases[function_of(result.id)] = cases.get(function_of(result.id), 0) + 1
            offered = (each for each in result.calls if self._surface.is_known(each.origin))
            recorded = (Program(each.setup, each.call, result.id) for each in offered)
            return in_turn([recorded, self._readers[side].taken_apart(result) if n_cases <= _MOST_CASES else ()])

        return in_turn(map(programs, islice(in_turn(paths), _MOST_TESTS)))

    def _of_tests_not_run(self, side: Side) -> Iterator[Program]:
        """Yield the calls in tests that did not run. They may work without the data or plug-in that the whole lacks."""
        skipped = (TestResult(id=name, status="skipped") for name in self._suites.not_run[side][:_MOST_TESTS])
        return in_turn(map(self._readers[side].taken_apart, skipped))

    def _of_doctests(self) -> Iterator[Program]:
        ways = [name for names in self._ways.values() for name in names[:5]]
        names = {part for name in (*ways, *self._changed_classes) for part in name.name.split(".")}
        origins = (*self._ways, *(name.origin for name in (*ways, *self._changed_classes)))
        paths = list(dict.fromkeys(file_of(origin) for origin in origins))
        old, new = self._impact.trees["base"], self._impact.trees["head"]
        found = (doctests(new, paths, names, shown_examples(old, paths)), doctests(old, paths, names))
        programs = sorted(islice(in_turn(found), 2 * _MOST_SEEDS), key=lambda each: not each.shows_intent)
        return (each for each in programs if not touches_private(each))

    def _drawn(self, origins: Sequence[str]) -> Iterator[Program]:
        def calls(names: Iterable[ApiName]) -> Iterator[Program]:
            return in_turn(from_hints(name, self._classes, self._values, _DRAWN) for name in names)

        return in_turn([*(calls(self._ways[origin][:3]) for origin in origins), calls(self._changed_classes)])


def _showing_intent(program: Program) -> Program:
    return replace(program, shows_intent=True, fallback=program.fallback and _showing_intent(program.fallback))
