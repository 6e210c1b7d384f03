"""The second stage: for each function, what must stay, what may change, and how to get at it."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from alteron.pr.change.impact import ChangedFunction, Impact
from alteron.pr.change.intent import Intent
from alteron.pr.change.signals import Signal, exceptions
from alteron.pr.execute.reach import LineReach
from alteron.pr.execute.replies import function_of
from alteron.pr.execute.suite import Suites
from alteron.pr.surface import Surface

Aspect = Literal["tests", "inputs", "errors", "objects", "time", "import", "signal", "stated", "llm"]

MOST_FUNCTIONS = 30
"""How many changed functions get tests of their own. The rest are still compared wherever a test runs them."""
_LISTED = 8
_PRESERVED: dict[Aspect, str] = {
    "tests": "The calls that the base's tests and doctests make give what they gave.",
    "inputs": "Any other input that the base takes gives the same result and output, and changes the same arguments.",
    "errors": "What it refuses on purpose, it still refuses, with the same exception.",
    "objects": "The objects that it makes still hash, compare, copy, iterate and unpickle as they did.",
    "time": "It ends, and takes less than twice the time.",
    "import": "It can be imported, and the base's tests of it pass.",
}


@dataclass
class OracleEntry:
    """One statement of an oracle: a behaviour that must be preserved, or one that is meant to change."""

    id: str
    aspect: Aspect
    text: str
    tests: int = 0
    """How many tests have covered it."""


@dataclass
class Oracle:
    """What one function must preserve and may change, with hints on how to test it."""

    origin: str
    """A function, as file::name. A class or a module has an oracle too, if it changed outside its functions."""
    line: int = 1
    score: int = 0
    """How much it is at risk. The highest are tested first."""
    preserved: list[OracleEntry] = field(default_factory=list)
    changed: list[OracleEntry] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    control_flow: list[str] = field(default_factory=list)
    callers: list[str] = field(default_factory=list)
    callees: list[str] = field(default_factory=list)
    siblings: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The name of the function or class, or the file's path for a module's oracle."""
        path, _, name = self.origin.partition("::")
        return name or path

    @property
    def entries(self) -> list[OracleEntry]:
        """All its entries: the preserved behaviours, and then the changed ones."""
        return [*self.preserved, *self.changed]

    def add(self, aspect: Aspect, text: str = "", changed: bool = False) -> OracleEntry:
        """Return the entry with this text, adding it to the preserved or the changed ones if it is not there.

        Without `text`, the aspect's standard sentence is used.
        """
        text, entries = text or _PRESERVED[aspect], self.changed if changed else self.preserved
        if not any(each.text == text for each in entries):
            entry_id = f"{self.origin}#{'changed' if changed else 'preserved'}-{len(entries) + 1}"
            entries.append(OracleEntry(entry_id, aspect, text))
        return next(each for each in entries if each.text == text)


class Oracles:
    """The oracle of each changed function, by origin. Looking up any other origin makes an empty one."""

    def __init__(self, impact: Impact, intent: Intent, signals: Sequence[Signal]) -> None:
        self._impact = impact
        self._all = {origin: _of_function(changed, impact, intent) for origin, changed in impact.functions.items()}
        for signal in signals:
            self.of_signal(signal)

    def __getitem__(self, origin: str) -> Oracle:
        if origin not in self._all:
            path, _, name = origin.partition("::")
            nodes = ast.walk(self._impact.trees["head"].parsed(path) or ast.Pass()) if path.endswith(".py") else ()
            lines = (node.lineno for node in nodes if isinstance(node, ast.ClassDef) and node.name == name)
            self._all[origin] = Oracle(origin, next(lines, 1))
        return self._all[origin]

    @property
    def ranked(self) -> list[Oracle]:
        """All the oracles, with the highest score, and so the greatest risk, first."""
        return sorted(self._all.values(), key=lambda each: -each.score)

    @property
    def chosen(self) -> list[ChangedFunction]:
        """The changed functions that are most at risk, which get tests of their own."""
        functions = self._impact.functions
        return [functions[each.origin] for each in self.ranked if each.origin in functions][:MOST_FUNCTIONS]

    def entry(self, name: str) -> OracleEntry | None:
        """Return the entry with an id such as `file::name#preserved-1`, or None if there is none."""
        oracle = self._all.get(name.rpartition("#")[0])
        return next((each for each in oracle.entries if each.id == name), None) if oracle else None

    def of_signal(self, signal: Signal) -> OracleEntry:
        """Return the entry that says that a signal hurts no caller. A new one raises its oracle's score by 3."""
        oracle = self[signal.origin]
        known = len(oracle.preserved)
        entry = oracle.add("signal", f"Callers are not hurt although {signal.detail}.")
        if len(oracle.preserved) > known:
            oracle.score += 3
        return entry

    def learn(self, surface: Surface, suites: Suites, reach: LineReach) -> None:
        """Add what only running shows: how a function is reached, and which head tests depend on its change.

        A function's score rises if it is public, and if a test has entered it. Those most at risk get their callers.
        """
        impact, public = self._impact, surface.by_origin("base")
        for origin in impact.functions:
            self[origin].score += 4 * (origin in public) + 2 * (origin in reach.run_functions)
        for changed in self.chosen:
            oracle, it = self[changed.origin], changed.latest
            ways = [public[each.origin] for each in impact.above(changed) if each.origin in public]
            oracle.setup += [f"Reach it through {name.path}." for name in ways[:3]]
            oracle.callers = [each.qualname for each in impact.callers(it)[:_LISTED]]
            oracle.callees = [each.qualname for each in impact.callees(it)[:_LISTED]]
            oracle.siblings = [each.qualname for each in impact.siblings(it)[:_LISTED]]
        for _, witness in suites.witnesses:
            for origin in reach.functions(reach.lines({"head": witness.arcs})):
                if len(self[origin].changed) < _LISTED:
                    self[origin].add("tests", f"What {function_of(witness.id)} expects.", changed=True).tests += 1


def _of_function(changed: ChangedFunction, impact: Impact, intent: Intent) -> Oracle:
    """Return a changed function's first oracle, from its source and the stated intent."""
    it = changed.latest
    oracle = Oracle(it.origin, it.spans[0][0], score=5 if impact.must_be_reached(changed) else 0)
    if "base" in changed.versions:
        oracle.add("tests")
        oracle.add("inputs")
        raised, _ = exceptions(changed.versions["base"])
        if raised:
            oracle.add("errors")
        oracle.add("time")
    about = [each for each in intent.expected if each.names(it.name) or (it.owner and each.names(it.owner))]
    for statement in about[:_LISTED]:
        oracle.add("stated", statement.text, changed=True)
    oracle.setup = [f"It takes ({ast.unparse(it.nodes[-1].args)})."]
    if it.owner:
        oracle.setup.append(f"It is a method of {it.owner}.")
    oracle.control_flow = list(dict.fromkeys(_conditions(changed)))[:_LISTED]
    return oracle


def _conditions(changed: ChangedFunction) -> Iterator[str]:
    """Yield a sentence for each condition or handler that was changed, or under which a changed statement runs."""
    for side, version in reversed(changed.versions.items()):
        lines = [step.lines[0] for step in changed.steps[side]]
        for node in (step.node for step in version.steps):
            if not isinstance(node, ast.If | ast.While | ast.ExceptHandler):
                continue
            if any(node.lineno <= line <= (node.end_lineno or 0) for line in lines):
                if isinstance(node, ast.ExceptHandler):
                    yield f"With and without {ast.unparse(node.type) if node.type else 'an exception'}."
                else:
                    yield f"Both ways of `{ast.unparse(node.test)}`."
