"""The built-in generator: existing tests, drawn calls, signals, and then mutations of what reached the change."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from time import monotonic

from alteron.pr.change.definitions import identifiers
from alteron.pr.change.impact import SIDES, Impact, Side
from alteron.pr.change.signals import Signal
from alteron.pr.differences import differences
from alteron.pr.execute.program import Program
from alteron.pr.execute.replies import ApiName, TestResult
from alteron.pr.execute.suite import Suites, function_of
from alteron.pr.generate.directed import directed
from alteron.pr.generate.drawn import across_a_rename, from_hints, from_pickles, on_objects
from alteron.pr.generate.existing import TestReader, doctests, new_in_tests, recorded, shown_examples
from alteron.pr.generate.mutations import Mutator
from alteron.pr.generate.scenarios import touches_private
from alteron.pr.generate.search import Search, Seed, in_turn
from alteron.pr.generate.values import Values, literals_in, matching
from alteron.pr.oracles import MOST_FUNCTIONS, Oracles
from alteron.pr.surface import Surface

_DRAWN, _MOST_SEEDS, _MOST_TESTS = 16, 500, 150
_CARRIERS, _A_SIGNAL, _FROM_TESTS = 60, 24, 20


class BuiltInGenerator:
    """The generator of tests that needs no LLM, set up for the changed functions most at risk."""

    def __init__(self, impact: Impact, surface: Surface, oracles: Oracles, suites: Suites, search: Search) -> None:
        self._impact, self._suites, self._search = impact, suites, search
        chosen = [impact.functions[each.origin] for each in oracles.ranked if each.origin in impact.functions]
        self._changed = chosen[:MOST_FUNCTIONS]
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
        self._changed_classes = [public[origin] for origin in impact.classes if origin in public]
        above = {it.origin for each in self._changed for it in impact.above(each)}
        members = (
            name for name in surface.names["base"] if name.kind in ("method", "property") and name.origin in above
        )
        self._members = list({name.origin: name for name in members}.values())
        steps = [step for each in self._changed for steps in (*each.steps.values(), each.context) for step in steps]
        around = [
            step for each in self._changed for step in each.latest.steps if isinstance(step.node, ast.If | ast.While)
        ]
        parts = [part for step in (*steps, *around) for part in step.parts()]
        added = new_in_tests(impact.trees["base"], impact.trees["head"], impact.paths)
        self._values = Values(
            self._classes, [*literals_in([*parts, *islice(added, _FROM_TESTS)]), *matching(parts)], search.random
        )
        asked = {*identifiers(parts), *map(str, self._values.literals)}
        owners = (
            each.origin.rpartition(".")[0]
            for each in impact.defined["head"].values()
            if each.owner and each.name in asked
        )
        called = [public[origin] for origin in dict.fromkeys(owners) if origin in public]
        self._mutator = Mutator(self._values, [*self._changed_classes, *called], sorted(asked))

    def generate(self, signals: Sequence[Signal], deadline: float) -> None:
        """Make and run the first tests: from existing tests and doctests, type hints, risk signals and pickles.

        Each step may take a share of the time that is left until `deadline`.
        """

        def run(programs: Iterable[Program], share: float) -> None:
            self._search.run(programs, monotonic() + share * (deadline - monotonic()))

        witnesses = [new for _, new in self._suites.witnesses]
        shown = self._of_tests("head", witnesses)
        run((replace(program, shows_intent=True) for program in islice(shown, _MOST_SEEDS)), 0.2)
        run(islice(self._of_tests("base", self._suites.retired), _MOST_SEEDS), 0.1)
        run(self._of_doctests(), 0.1)
        tests = (
            self._of_tests("head", self._suites.of_head["head"].values()),
            self._of_tests("base", self._suites.of_base["base"].values()),
        )
        run(islice(in_turn(tests), _MOST_SEEDS), 0.3)
        run(islice(in_turn(map(self._of_tests_not_run, SIDES)), _MOST_SEEDS), 0.2)
        run(self._drawn(list(self._ways)), 0.15)
        run(in_turn(across_a_rename(*pair, self._values, _DRAWN) for pair in self._renamed), 0.15)
        seeds = list(islice(self._search.seeds, _CARRIERS))
        run(in_turn(on_objects(seed.trial, self._members, self._values, 2) for seed in seeds), 0.15)
        # A call that differs as it is would differ with the signal's change to it too, and show nothing of that.
        steady = [seed for seed in self._search.seeds if seed.trial.base.succeeded and not differences(seed.trial)]
        run(in_turn(islice(self._following(signal, steady), _A_SIGNAL) for signal in signals), 0.4)
        run(islice(in_turn(from_pickles(seed.trial) for seed in steady), _CARRIERS), 0.1)

    def augment(self, deadline: float) -> None:
        """Run mutations of the tests so far, with more drawn calls of the functions that have lines left to reach.

        It ends at `deadline`, or sooner if nothing new turns up.
        """

        def more() -> Iterator[Program]:
            missed = [each.origin for each in self._changed if any(self._search.reach.missed(each))]
            self._search.random.shuffle(missed)
            return islice(self._drawn(missed or list(self._ways)), 24)

        self._search.mutate(self._mutator, deadline, more)

    def _following(self, signal: Signal, seeds: Iterable[Seed]) -> Iterator[Program]:
        for seed in seeds:
            yield from directed(seed.trial.program, seed.callees, signal, self._values)

    def _of_tests(self, side: Side, results: Iterable[TestResult]) -> Iterator[Program]:
        """Tests that take different paths come first, and the calls that each made before its own statements."""
        by_path: dict[object, list[TestResult]] = {}
        for result in results:
            if result.related:
                by_path.setdefault(result.arcs, []).append(result)
        paths = sorted(by_path.values(), key=lambda alike: not self._search.reach.lines({side: alike[0].arcs}))
        reader, read = TestReader(self._impact.trees[side]), set[str]()

        def programs(result: TestResult) -> Iterator[Program]:
            is_new = function_of(result.id) not in read
            read.add(function_of(result.id))
            return in_turn([recorded(result), reader.taken_apart(result.id) if is_new else ()])

        found = in_turn(map(programs, islice(in_turn(paths), _MOST_TESTS)))
        return (program for program in found if not touches_private(program))

    def _of_tests_not_run(self, side: Side) -> Iterator[Program]:
        """Their calls may work without the data or the plug-in that the whole test lacks."""
        reader = TestReader(self._impact.trees[side])
        found = in_turn(map(reader.taken_apart, self._suites.not_run[side][:_MOST_TESTS]))
        return (program for program in found if not touches_private(program))

    def _of_doctests(self) -> Iterator[Program]:
        ways = [name for names in self._ways.values() for name in names]
        names = {part for name in (*ways, *self._changed_classes) for part in name.name.split(".")}
        paths = list(dict.fromkeys([*self._impact.modules, *(name.origin.partition("::")[0] for name in ways)]))
        old, new = self._impact.trees["base"], self._impact.trees["head"]
        found = [*doctests(new, paths, names, shown_examples(old, paths)), *doctests(old, paths, names)]
        return (each for each in sorted(found, key=lambda each: not each.shows_intent) if not touches_private(each))

    def _drawn(self, origins: Sequence[str]) -> Iterator[Program]:
        def calls(names: Iterable[ApiName]) -> Iterator[Program]:
            return in_turn(from_hints(name, self._classes, self._values, _DRAWN) for name in names)

        return in_turn(
            [*(calls(self._ways[origin][:3]) for origin in origins), calls(self._changed_classes[:MOST_FUNCTIONS])]
        )
